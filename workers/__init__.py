"""When and where: the job spool, its stages, and the two drivers that run them."""
