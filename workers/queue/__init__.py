"""The driver with a server: Celery workers on Redis.

Redis only says who works next. `tickets` keeps in the spool what is owed, so `driver` can send any lost message again.
"""

QUEUES = ("redact", "ocr", "rasterize", "convert")
"""A worker looks in this order, so that a job which has begun ends before the next begins."""
