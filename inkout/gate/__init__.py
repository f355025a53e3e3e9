"""`inkout scan`: looks for personal data in what is about to be published, and reports it without values."""
