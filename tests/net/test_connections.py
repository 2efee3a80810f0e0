"""Idle connections are open files."""

import resource

from tests.support import shop

LIMIT, SITES = 128, 160


class FewFiles:
    """An extension that lowers the crawl's limit."""

    def __init__(self):
        resource.setrlimit(resource.RLIMIT_NOFILE, (LIMIT, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))


def test_more_sites_than_open_files(serve, crawl):
    sites = [serve({"/": shop.detail(number)}) for number in range(SITES)]
    settings = {"EXTENSIONS": '{"tests.net.test_connections.FewFiles": 0}', "RETRY_TIMES": 0}
    crawled = crawl([site.url() for site in sites], render="never", settings=settings)
    assert (crawled.status, crawled.prices) == (0, shop.expected(range(SITES)))
