"""Feeds and seeds on a real S3 server."""

import gzip
import json
import re
import threading

import pytest

from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.servers import S3Server
from tests.support.site import Reply


def prices(*bodies):
    items = [json.loads(line) for body in bodies for line in body.splitlines()]
    return sorted((item["name"], item["price"]) for item in items)


@pytest.fixture
def site(serve):
    return serve({"/tea": shop.listing(21), "/down": Reply("<h1>Back soon</h1>", 503)})


def test_seeds_come_from_s3_and_items_go_there(crawl, site, s3, name):
    s3.client.put_object(Bucket="feeds", Key=f"seeds/{name}.txt", Body=site.url("/tea").encode())
    done = crawl(
        f"s3://feeds/seeds/{name}.txt", output=["-O", f"s3://feeds/{name}/%(name)s/%(time)s.jsonl"], env=s3.env
    )
    ((key, body),) = s3.objects(name).items()
    assert done.status == 0 and re.fullmatch(rf"{name}/products/20[\dT+-]+\.jsonl", key)
    assert prices(body) == shop.expected(range(21))
    assert not s3.client.list_multipart_uploads(Bucket="feeds", Prefix=name).get("Uploads")


def test_gzipped_batches_with_a_login_in_the_uri_that_is_never_logged(crawl, site, s3, name):
    uri = f"s3://{s3.KEY}:{s3.SECRET}@feeds/{name}/%(batch_id)02d.jsonl.gz"
    env = {key: value for key, value in s3.env.items() if "ACCESS" not in key} | {"AWS_SESSION_TOKEN": "of other keys"}
    settings = {"FEED_EXPORT_BATCH_ITEM_COUNT": 10, "LOG_LEVEL": "DEBUG"}
    done = crawl([site.url("/tea")], output=["-O", uri], env=env, settings=settings)
    objects = s3.objects(name)
    assert done.status == 0 and list(objects) == [f"{name}/0{batch}.jsonl.gz" for batch in (1, 2, 3)]
    assert prices(*map(gzip.decompress, objects.values())) == shop.expected(range(21))
    written = done.log + (done.run / "run.json").read_text()
    assert "Stored" in written and s3.SECRET not in written and s3.KEY not in written


@pytest.mark.parametrize(
    ("bucket", "env", "problem"),
    [
        ("feeds", {"AWS_SECRET_ACCESS_KEY": "wrong"}, "S3 answered SignatureDoesNotMatch"),
        ("feeds", {"AWS_ACCESS_KEY_ID": S3Server.READER}, "S3 answered AccessDenied"),
        ("fedes", {}, "there is no bucket fedes"),
    ],
)
def test_a_wrong_destination_stops_the_crawl_before_any_request(crawl, site, s3, bucket, env, problem):
    done = crawl([site.url("/tea")], output=["-O", f"s3://{bucket}/%(name)s.jsonl"], env=s3.env | env)
    assert (done.status, site.log) == (1, [])
    assert f"cannot write the feed s3://{bucket}/products.jsonl: {problem}" in done.log
    assert "Traceback" not in done.log


def test_failed_uploads_are_kept_in_their_format_and_the_crawl_goes_on(crawl, serve, s3, name):
    def lose_the_bucket(asked):
        s3.client.delete_bucket(Bucket=name)
        return Reply("", type="text/plain")

    s3.client.create_bucket(Bucket=name)
    site = serve({"/tea": shop.listing(21), "/robots.txt": lose_the_bucket})
    output, settings = ["-O", f"s3://{name}/tea/%(batch_id)d.csv.gz"], {"FEED_EXPORT_BATCH_ITEM_COUNT": 7}
    done = crawl([site.url("/tea")], output=output, env=s3.env, settings=settings)
    copies = sorted(done.state.glob(f"undelivered/*/{name}/tea/*"))
    assert done.status == 1 and [copy.name for copy in copies] == ["1.csv.gz", "2.csv.gz", "3.csv.gz"]
    assert [len(gzip.decompress(copy.read_bytes()).splitlines()) for copy in copies] == [8, 8, 8]
    assert all(str(copy) in done.log for copy in copies) and "Traceback" not in done.log


def test_neither_an_empty_run_nor_appending_replaces_a_good_object(crawl, site, s3, name):
    s3.client.put_object(Bucket="feeds", Key=f"{name}.jsonl", Body=b"good")
    empty = crawl([site.url("/down")], output=["-O", f"s3://feeds/{name}.jsonl"], env=s3.env)
    assert (empty.status, s3.objects(name)) == (3, {f"{name}.jsonl": b"good"})
    appending = crawl([site.url("/tea")], output=["-o", f"s3://feeds/{name}.jsonl"], env=s3.env)
    objects = s3.objects(name)
    assert (appending.status, objects[f"{name}.jsonl"]) == (0, b"good")
    assert prices(objects[f"{name}.{appending.run.name}.jsonl"]) == shop.expected(range(21))


def test_a_user_who_may_only_write_gets_a_free_name_and_replaces_nothing(crawl, site, s3, name):
    env = s3.env | {"AWS_ACCESS_KEY_ID": s3.BLIND_WRITER}
    for tagged in (False, True):
        done = crawl([site.url("/tea")], render="never", output=["-o", f"s3://feeds/{name}.jsonl"], env=env)
        key = f"{name}.{done.run.name}.jsonl" if tagged else f"{name}.jsonl"
        objects = s3.objects(name)
        assert (done.status, len(objects), prices(objects[key])) == (0, 1 + tagged, shop.expected(range(21)))
        assert re.findall(r"Stored .* in: (.*)", done.log) == [f"s3://feeds/{key}"]


def test_a_resumed_job_ends_with_every_item_once(start_crawl, serve, s3, name, tmp_path):
    listing, killed = shop.listing(35), threading.Event()
    site = serve({"/tea": lambda asked: (asked.number("page") < 4 or killed.wait(100)) and listing(asked)})
    call = {
        "output": ["-O", f"s3://feeds/{name}/%(time)s-%(batch_id)d.jsonl"],
        "env": s3.env,
        "settings": {"FEED_EXPORT_BATCH_ITEM_COUNT": 10, "JOBDIR": tmp_path / "job"},
    }
    first = start_crawl([site.url("/tea")], **call)
    wait_until(lambda: len(s3.objects(name)) == 2 and len(site.asked("/tea")) == 4)
    first.kill()
    killed.set()
    assert start_crawl([site.url("/tea")], **call).wait().status == 0
    assert prices(*s3.objects(name).values()) == shop.expected(range(35))
