"""The review page: static files, and the few routes that it needs beyond the jobs API."""
