"""Fixtures for tests that crawl: loopback sites, and the command line."""

import shutil

import pytest

from tests.support.crawls import Crawled
from tests.support.servers import PostgresServer, RedisServer
from tests.support.site import Site


@pytest.fixture
def serve():
    """`serve(pages)` gives a running Site."""
    sites = []

    def start(pages, **options):
        sites.append(Site(pages, **options))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture(scope="session")
def postgres():
    server = PostgresServer()
    yield server
    server.stop()
    shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("redis"))
    yield server
    server.stop()


@pytest.fixture
def start_crawl(tmp_path):
    """`start_crawl(seeds, ...)` gives a running crawl; see Crawled. `folder` names one of its own."""
    crawls = []

    def start(*arguments, folder="", **options):
        crawls.append(Crawled(tmp_path / folder, *arguments, **options))
        return crawls[-1]

    yield start
    for crawled in crawls:
        if crawled.process.poll() is None:
            crawled.kill()


@pytest.fixture
def crawl(start_crawl):
    """`crawl(seeds, ...)` gives a finished one."""
    return lambda *arguments, **options: start_crawl(*arguments, **options).wait()
