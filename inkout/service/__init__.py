"""`inkout serve`: the HTTP API and the drop folder, in front of the queue."""
