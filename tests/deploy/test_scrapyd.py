"""A real Scrapyd that has this project only as an egg."""

import gzip
import json
import threading
from contextlib import suppress
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.deploy.isolation import bare_python, clean_copy, run
from tests.support import shop
from tests.support.crawls import environment, read_lines, wait_until
from tests.support.servers import Server, free_ports

SCHEMA = {"title": "Product", "type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}


class Scrapyd(Server):
    def __init__(self, folder, python):
        (port,) = free_ports(1)
        self.url = f"http://127.0.0.1:{port}/"
        folder.mkdir()
        options = f"bind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\nmax_proc = 4\nitems_dir = items"
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\n{options}\njobs_to_keep = 20\n")
        env = {name: value for name, value in environment().items() if name != "PYTHONPATH"}
        super().__init__(folder, [python, "-m", "scrapyd"], env)

    def ask(self, service, form=None):
        body = urlencode(form, doseq=True).encode() if form else None
        with build_opener(ProxyHandler({})).open(self.url + service, body, timeout=100) as answer:
            return json.load(answer)

    def answers(self):
        with suppress(OSError):
            return self.ask("daemonstatus.json")
        return False

    def schedule(self, spider, **arguments):
        form = {"project": "extractor", "spider": spider, "setting": "EXTRACTOR_PROFILE=fast"} | arguments
        return Job(self, spider, self.ask("schedule.json", form)["jobid"])

    def stop(self):
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self.process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        super().stop()


class Job:
    def __init__(self, daemon, spider, id):
        self._daemon, self.id, self._path = daemon, id, f"extractor/{spider}/{id}"

    def entry(self, state):
        return next((job for job in self._daemon.ask("listjobs.json")[state] if job["id"] == self.id), None)

    def wait(self):
        wait_until(lambda: self.entry("finished"), 120)
        print(self.log)
        return self

    @property
    def log(self):
        return (self._daemon.folder / "logs" / f"{self._path}.log").read_text()

    @property
    def items(self):
        return read_lines(self._daemon.folder / "items" / f"{self._path}.jl")

    @property
    def prices(self):
        return sorted((item["name"], item["price"]) for item in self.items)


@pytest.fixture(scope="module")
def scrapyd(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scrapyd")
    python, source = bare_python(folder / "python"), clean_copy(folder / "source")
    daemon = Scrapyd(folder / "daemon", python)
    try:
        config = source / "scrapy.cfg"
        config.write_text(config.read_text().replace("http://127.0.0.1:6800/", daemon.url))
        deployed = json.loads(run(python, "-m", "scrapyd_client.deploy", cwd=source).stdout)
        assert (deployed["status"], deployed.get("spiders")) == ("ok", 4), deployed
        yield daemon
    finally:
        daemon.stop()


def drawn(numbers, link=""):
    return shop.app(f"add({json.dumps(list(map(shop.record, numbers)))})", link)


def test_jobs_run_side_by_side_on_seeds_and_schemas_inline_by_url_and_by_path(scrapyd, serve, tmp_path):
    together = threading.Barrier(3)

    def product(asked):
        together.wait(100)
        markup = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": shop.name_of(1)})
        return shop.page(f"<h1>{shop.name_of(1)}</h1>", head=f'<script type="application/ld+json">{markup}</script>')

    site = serve({"/tin": product, "/schema.json": SCHEMA, "/seeds.json": lambda asked: seeds})
    seeds = [site.url("/tin")]
    for name, content in (("seeds.json", seeds), ("schema.json", SCHEMA)):
        (tmp_path / name).write_text(json.dumps(content))
    jobs = [
        scrapyd.schedule("items", seeds=json.dumps(seeds), schema=json.dumps(SCHEMA), render="never"),
        scrapyd.schedule("items", seeds=site.url("/seeds.json"), schema=site.url("/schema.json"), render="never"),
        scrapyd.schedule("items", seeds=tmp_path / "seeds.json", schema=tmp_path / "schema.json", render="never"),
    ]
    assert [[item["name"] for item in job.wait().items] for job in jobs] == [[shop.name_of(1)]] * 3
    assert not together.broken


def test_a_profile_is_a_setting(scrapyd, serve, redis_server, name):
    site = serve({"/": shop.listing(14)})
    settings = ["EXTRACTOR_PROFILE=fast,distributed", f"REDIS_URL={redis_server.url}"]
    job = scrapyd.schedule("products", seeds=json.dumps([site.url()]), job=name, setting=settings).wait()
    assert job.prices == shop.expected(range(14))
    assert redis_server.client.llen(f"extractor:v1:job:{name}:pages") == 2


def test_the_job_id_can_name_a_feed(crawl, serve, tmp_path):
    site = serve({"/": shop.listing(14)})
    assert crawl([site.url()], output=["-O", f"{tmp_path}/%(_job)s.jsonl.gz"], _job="4711").status == 0
    assert len(gzip.decompress((tmp_path / "4711.jsonl.gz").read_bytes()).splitlines()) == 14


def test_a_rendered_job_keeps_its_rules_and_cancelling_flushes_the_feed_and_ends_the_browser(scrapyd, serve):
    site = serve({"/": drawn(range(7), '<a rel="next" href="/stuck">Next</a>'), "/stuck": lambda _: site.closed.wait()})
    job = scrapyd.schedule("products", seeds=json.dumps([site.url()]), render="always")
    wait_until(lambda: site.asked("/stuck") or job.entry("finished"), 120)
    browser = psutil.Process(job.entry("running")["pid"]).children(recursive=True)
    assert any("chrom" in process.name().lower() for process in browser)
    scrapyd.ask("cancel.json", {"project": "extractor", "job": job.id})
    assert job.wait().prices == shop.expected(range(7)) and site.rendered[0] == "/"
    wait_until(lambda: not any(map(is_running, browser)), 20)
    assert list(scrapyd.folder.glob(f".extractor/sites/127.0.0.1_{site.server_port}/*.json"))
    assert "Traceback" not in job.log


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
