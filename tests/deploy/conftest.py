"""One S3 server for all tests here. Each test uses names of its own, there and in Redis."""

import secrets

import pytest

from tests.support.servers import RedisServer, S3Server


@pytest.fixture
def own_redis(tmp_path):
    """One that the test may stop."""
    server = RedisServer(tmp_path / "redis")
    yield server
    server.stop()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    server = S3Server(tmp_path_factory.mktemp("s3"))
    yield server
    server.stop()


@pytest.fixture
def name():
    return f"t{secrets.token_hex(4)}"


@pytest.fixture
def outlive(redis_server, name):
    """`outlive()` makes leases run out now: those of the workers that hold parcels, or else all."""

    def run_out():
        client, prefix = redis_server.client, f"{name}:v1:job:{name}:"
        dead = set(client.hvals(prefix + "parcels") or client.zrange(prefix + "workers", 0, -1))
        client.zadd(prefix + "workers", dict.fromkeys(dead, 1))
        for task, lease in client.hgetall(prefix + "holders").items():
            if lease.split()[1] in dead:
                client.zadd(prefix + "leases", {task: 1})

    return run_out


@pytest.fixture
def start_worker(start_crawl, redis_server, name):
    """`start_worker(folder, seeds, ...)` gives a running worker of this test's job."""

    def start(folder, seeds, *, settings=None, server=redis_server, **options):
        shared = {"EXTRACTOR_PROFILE": "fast,distributed", "REDIS_URL": server.url, "EXTRACTOR_REDIS_PREFIX": name}
        shared["EXTRACTOR_LEASE_SECONDS"] = 600  # so that a busy machine costs no living worker its pages
        return start_crawl(seeds, folder=folder, settings=shared | (settings or {}), **{"job": name} | options)

    return start
