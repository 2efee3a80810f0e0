"""The package, installed outside the checkout."""

import json
import re
import sys
import zipfile

import pytest

from tests.deploy.isolation import bare_python, clean_copy, run
from tests.support import shop
from tests.support.crawls import ROOT, SCRAPY, read_lines
from tests.support.servers import find_program

INSTALL = ("-m", "pip", "install", "--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile")
EXTRAS = ("boto", "scrapy_redis", "redis", "psycopg", "apprise", "mcp")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = clean_copy(tmp_path_factory.mktemp("wheel") / "source")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """The programs of an installation from the wheel, with no extras."""
    python = bare_python(tmp_path_factory.mktemp("installed"), without=EXTRAS)
    run(python, *INSTALL, wheel, cwd=python.parent)
    return python.parent


def prices(path):
    return sorted((item["name"], item["price"]) for item in read_lines(path))


def test_the_wheel_holds_every_file_of_the_package(wheel):
    files = [path for name in ("extractor", "settings_profiles") for path in wheel.parents[1].glob(f"{name}/**/*.*")]
    wanted = {path.relative_to(wheel.parents[1]).as_posix() for path in files}
    assert wanted and not wanted - set(zipfile.ZipFile(wheel).namelist())


def test_it_renders_from_any_folder_and_offers_the_commands_of_the_checkout(installed, serve, tmp_path):
    site = serve({"/": shop.app("get('/api').then(add)"), "/api": list(map(shop.record, range(7)))})
    (tmp_path / "urls.json").write_text(json.dumps([site.url()]))
    run(installed / "extractor", "crawl", "products", "-a", "seeds=urls.json", "-O", "items.jsonl", cwd=tmp_path)
    assert prices(tmp_path / "items.jsonl") == shop.expected(range(7)) and site.rendered
    ours, checkouts = (
        set(re.findall(r"^  ([a-z]+)  ", done.stdout, re.MULTILINE))
        for done in (run(installed / "extractor", cwd=tmp_path), run(*SCRAPY, cwd=ROOT))
    )
    assert ours == checkouts >= {"crawl", "report", "diff"}


def test_an_installation_from_a_git_url_crawls(serve, tmp_path):
    git, source = find_program("git"), clean_copy(tmp_path / "source")
    who = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    for command in (("init", "-q"), ("add", "."), (*who, "commit", "-qm", "All")):
        run(git, *command, cwd=source)
    python, site = bare_python(tmp_path / "python"), serve({"/": shop.listing(14)})
    run(python, *INSTALL, f"git+{source.as_uri()}", cwd=tmp_path)
    command = ("crawl", "products", "-a", f"seeds={json.dumps([site.url()])}", "-O", "items.jsonl")
    run(python.with_name("extractor"), *command, cwd=tmp_path, SCRAPY_SETTINGS_MODULE="settings_profiles.fast")
    assert prices(tmp_path / "items.jsonl") == shop.expected(range(14))


@pytest.mark.parametrize(
    ("extra", "options"),
    [
        ("s3", "-O s3://feeds/items.jsonl"),
        ("redis", "-s EXTRACTOR_PROFILE=distributed -s REDIS_URL=redis://127.0.0.1:1 -a job=tea"),
        ("postgres", "-o postgresql://me@127.0.0.1:1/prices"),
        ("notify", "-s EXTRACTOR_NOTIFY=json://127.0.0.1:1/"),
    ],
)
def test_a_missing_extra_is_named(installed, tmp_path, extra, options):
    command = ("crawl", "products", "-a", 'seeds=["http://127.0.0.1:1/"]', *options.split())
    done = run(installed / "extractor", *command, cwd=tmp_path, check=False, AWS_ENDPOINT_URL="http://127.0.0.1:1")
    assert done.returncode == 1 and f"extractor[{extra}]" in done.stderr and "Traceback" not in done.stderr


def test_the_mcp_server_names_its_extra(installed, tmp_path):
    done = run(installed / "extractor", "mcp", cwd=tmp_path, check=False)
    assert (done.returncode, done.stdout) == (1, "") and "extractor[mcp]" in done.stderr


OWN_SPIDER = """
import scrapy

class Own(scrapy.Spider):
    name = "own"

    async def start(self):
        yield scrapy.Request(self.url)

    def parse(self, response):
        settings = {name: str(value) for name, value in self.settings.copy_to_dict().items()}
        yield {"title": response.css("h1::text").get(), "settings": settings}
"""


def test_a_project_adopts_it_with_one_line_and_its_own_spiders_run_as_before(installed, serve, tmp_path):
    site, scrapy = serve({"/": shop.listing(7)}), (installed / "python", "-m", "scrapy.cmdline")
    settings = 'SPIDER_MODULES = ["own"]\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False\n'
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = theirs\n")
    (tmp_path / "own.py").write_text(OWN_SPIDER)
    for line in ("", 'ADDONS = {"extractor.addon.Addon": 100}\n'):
        (tmp_path / "theirs.py").write_text(settings + line)
        run(*scrapy, "crawl", "own", "-a", f"url={site.url()}", "-o", "own.jsonl", cwd=tmp_path)
    before, after = read_lines(tmp_path / "own.jsonl")
    changed = {name for name, value in after["settings"].items() if before["settings"].get(name) != value}
    assert before["title"] == after["title"] == "Tea things" and changed == {"ADDONS", "SPIDER_MODULES"}
    assert run(*scrapy, "list", cwd=tmp_path).stdout.split() == ["articles", "items", "jobs", "own", "products"]
    run(*scrapy, "crawl", "products", "-a", f"seeds={json.dumps([site.url()])}", "-O", "items.jsonl", cwd=tmp_path)
    assert prices(tmp_path / "items.jsonl") == shop.expected(range(7))
