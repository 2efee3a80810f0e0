"""Makes `fixtures/` with the released code. Run it again only to add a fixture: the old ones are what users have.

git worktree add ../release 59e8a6d
.venv/bin/python -m tests.release.make_fixtures ../release [NAME...]
"""

import json
import re
import shutil
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.llm.scripted import ScriptedModel
from tests.release import pages, project
from tests.release.dumps import dump_redis, dump_sqlite
from tests.release.project import FIXTURES, Project, kill, settings
from tests.support.crawls import wait_until
from tests.support.servers import RedisServer
from tests.support.site import Reply, Site

# The release runs in the past, so that on any machine its runs are earlier and its leases and retries are due.
SECONDS_BACK = time.time() - datetime(2024, 3, 1, 2, tzinfo=UTC).timestamp()
IN_THE_PAST = f"""
import datetime, time
from scrapy.cmdline import execute
from extractor.crawl import record

class Past(datetime.datetime):
    now = classmethod(lambda cls, zone: datetime.datetime.fromtimestamp(time.time(), zone))

record.datetime, time.time = Past, lambda real=time.time: real() - {SECONDS_BACK}
execute()
"""
COMMANDS = ("crawl", "demo", "diff", "inspect", "list", "login", "model", "report", "tune")


def spoil(site, path, when, reply):
    healthy = site.pages.get(path) or site.pages["*"]
    site.pages[path] = lambda asked: reply() if when(asked) else healthy(asked)


def kill_midway(user, command):
    """A next page and an item's page wait for their retry; another item's page and an API batch are in flight."""
    site = user.site
    spoil(site, "/tea", lambda asked: asked.number("page") == 3, lambda: Reply(status=503))
    spoil(site, "/item/7", bool, lambda: Reply(status=503))
    spoil(site, "/item/8", bool, lambda: site.closed.wait() and Reply(hang_up=True))
    spoil(site, "/search", lambda asked: asked.number("from") == 24, lambda: site.closed.wait() and Reply(hang_up=True))
    process = user.start(*command, *settings(EXTRACTOR_RETRY_SECONDS=60))
    try:
        wait_until(lambda: sum(path.read_text().count("\n") for path in user.folder.glob("*.jsonl")) == 10 + 24)
        time.sleep(2)
    finally:
        kill(process)
    assert not site.asked("/search")[-1].from_browser


def job(user):
    kill_midway(user, project.JOB)
    (user.folder / "job.sql").write_text(dump_sqlite(user.folder / "job/job.sqlite", user.folder))
    return ["job.sql", "job/running", "items.jsonl", ".extractor"]


def redis_job(user):
    redis = RedisServer(user.folder / "redis")
    try:
        kill_midway(user, [*project.WORKER, *settings(REDIS_URL=redis.url)])
        (user.folder / "redis.commands").write_text(dump_redis(redis.client, user.folder, SECONDS_BACK))
    finally:
        redis.stop()
    return ["redis.commands", "*.jsonl"]


def learned_rules(user):
    assert user.run(*project.TEA) == 0
    with ScriptedModel(pages.read_tour) as model:
        assert user.run(*project.TOURS, *settings(**model.settings)) == 0
    return [".extractor/sites"]


def teach(user, command, path, items):
    (user.folder / "examples.json").write_text(json.dumps({"url": pages.ORIGIN + path, "items": items}))
    assert user.run(*command, "-a", "examples=examples.json") == 0


def taught_rules(user):
    """No reader would take the estate for the brand."""
    towns = {number: pages.tour(number)["town"] for number in range(3)}
    items = [{"name": pages.name_of(n), "price": pages.cents_of(n) / 100, "brand": f"Estate {towns[n]}"} for n in towns]
    teach(user, project.TEA, "/tea", items)
    teach(user, project.TOURS, "/tours", [pages.tour(number) for number in range(3)])
    return [".extractor/sites"]


def edited_rules(user):
    """As docs/rules.md says: a path is changed, and its checks are deleted."""
    taught_rules(user)
    for path in user.state.glob("sites/*/rules-*.json"):
        stored = json.loads(path.read_text())
        rules = stored["data"]["templates"][0]["rules"]
        field, source = ("sku", {"path": "@data-bin"}) if "name" in rules["fields"] else ("town", {"path": "css:p b"})
        rules["fields"][field] = [source]
        del rules["checks"]
        path.write_text(json.dumps(stored, indent=2))
    return [".extractor/sites"]


def runs(user):
    """A whole night, then one with a price cut, an item removed and a page that failed."""
    assert user.run(*project.NIGHTLY, "-O", "first.jsonl") == 0
    user.site.pages["/tea"] = pages.listing(pages.TEA[:-1], {2: 199})
    spoil(user.site, "/trays", lambda asked: asked.number("page") == 2, lambda: Reply(status=500))
    assert user.run(*project.NIGHTLY, "-O", "items.jsonl") == 3
    return [".extractor/runs", "first.jsonl", "items.jsonl"]


def page_cache(user):
    assert user.run(*project.CACHED) == 0
    assert all(user.stats[f"extractor/fetched/{way}"] for way in ("http", "browser", "api"))
    return [".extractor/pages"]


def reply_cache(user):
    with ScriptedModel(pages.read_tour) as model:
        assert user.run(*project.TOURS, *settings(**model.settings)) == 0
        assert user.run(*project.TOURS, *settings(**model.settings, EXTRACTOR_STRATEGY="llm")) == 0
    return [".extractor/replies"]


def feeds(user):
    assert user.run(*project.EXPORT) == 0
    return ["items.*"]


def names(user):
    """What the reference and each command's help name."""
    reference = (CHECKOUT / "docs/reference.md").read_text()
    rows = "\n".join(re.findall(r"^\| (`.*?) \|", reference, re.MULTILINE))
    options = {}
    for command in COMMANDS:
        assert user.run(command, "--help") == 0
        options[command] = sorted(project.options_in(user.output))
    found = {"reference": re.findall(r"`(.+?)`", rows), "options": options}
    (user.folder / "names.json").write_text(json.dumps(found, indent=1) + "\n")
    return ["names.json"]


def make(maker):
    site, target = Site(pages.pages()), FIXTURES / maker.__name__
    with tempfile.TemporaryDirectory() as folder:
        user = Project(Path(folder).resolve(), site, CHECKOUT, [sys.executable, "-c", IN_THE_PAST])
        try:
            kept = [path for pattern in maker(user) for path in user.folder.glob(pattern)]
        finally:
            site.stop()
        shutil.rmtree(target, ignore_errors=True)
        for file in (file for path in kept for file in (path, *path.rglob("*"))):
            if file.is_file() and file.suffix != ".lock":
                assert bytes(user.folder) not in file.read_bytes(), file
                copy = target / str(file.relative_to(user.folder)).replace(".extractor", "state")
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)


MAKERS = (job, redis_job, learned_rules, taught_rules, edited_rules, runs, page_cache, reply_cache, feeds, names)

if __name__ == "__main__":
    CHECKOUT = Path(sys.argv[1]).resolve()
    for maker in MAKERS:
        if maker.__name__ in sys.argv[2:] or not sys.argv[2:]:
            make(maker)
