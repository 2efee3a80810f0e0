"""Many workers on one job. Each runs the same command, with REDIS_URL and `-a job=NAME`."""

from extractor.settings import *  # noqa: F403

EXTRACTOR_DISTRIBUTED = True
