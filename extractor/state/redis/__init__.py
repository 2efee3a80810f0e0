"""A job's state in Redis, for many workers. It needs the redis extra, so it is imported only when it is chosen."""
