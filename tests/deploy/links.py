"""Workers' connections to a job, for tests that need no crawl."""

from scrapy.settings import Settings

from extractor.configuration import configure
from extractor.state.redis.link import Link


def link_to(url, job, **more):
    settings = Settings()
    configure(settings)
    settings.setdict({"REDIS_URL": url, "EXTRACTOR_REDIS_PREFIX": job} | more, "cmdline")
    link = Link(settings, job)
    link.join({})
    link.stay()
    return link
