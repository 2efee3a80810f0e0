"""For sites that you run or may load: no rate limit. It still obeys robots.txt and Retry-After."""

from extractor.settings import *  # noqa: F403

EXTRACTOR_RATE = 0
AUTOTHROTTLE_ENABLED = False
CONCURRENT_REQUESTS = 32
CONCURRENT_REQUESTS_PER_DOMAIN = 32
