"""The pool of contexts: its bounds, its deadline, and what it survives."""

import signal
import threading
import time

import psutil
import pytest

from extractor.browser import sizing
from tests.support import shop
from tests.support.crawls import wait_until
from tests.support.site import Reply

RENDER = {"render": "always"}


def short_lists(asked):
    """Three products on each of /list/0, /list/1 and so on."""
    number = int(asked.path.rpartition("/")[2])
    return shop.page(shop.grid(range(3 * number, 3 * number + 3)))


def urls(site, count):
    return [site.url(f"/list/{number}") for number in range(count)]


def browser_processes(crawled):
    return psutil.Process(crawled.process.pid).children(recursive=True)


def still_running(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def test_width_bounds_the_pages_at_once_and_does_not_change_the_items(serve, crawl):
    loading, peaks, lock = [], [], threading.Lock()

    def slow(asked):
        with lock:
            loading.append(asked)
            peaks.append(len(loading))
        time.sleep(0.3)
        loading.remove(asked)
        return short_lists(asked)

    site, results = serve({"*": slow}), {}
    for width in (1, 4):
        peaks.clear()
        settings = {"EXTRACTOR_MAX_CONTEXTS": width, "EXTRACTOR_PAGES_PER_CONTEXT": 4}
        crawled = crawl(urls(site, 10), folder=str(width), settings=settings, **RENDER)
        assert max(peaks) <= width
        assert crawled.stats["extractor/browser/peak_contexts"] == width
        assert crawled.stats["playwright/context_count/max_concurrent"] <= width
        assert crawled.stats["extractor/browser/contexts"] >= 3
        assert crawled.stats["playwright/browser_count"] == 1
        results[width] = sorted(({**item, "_meta": None} for item in crawled.items), key=lambda item: item["name"])
    assert results[1] == results[4]
    assert crawled.prices == shop.expected(range(30))


def test_every_kind_of_bad_page_ends_with_one_outcome_and_frees_its_place(serve, crawl):
    ad = "<script>setTimeout(() => { for (;;); }, 0)</script>"
    site = serve(
        {
            "/hangs": lambda _: site.closed.wait(60) and None,
            "/missing": None,
            "/broken": Reply("Sorry", 500),
            "/loops": shop.page("<p>Wait</p>", "onload = () => { for (;;); }"),
            "/ad": ad,
            "/looping-ad": shop.page('<p>Wait</p><iframe src="/ad"></iframe>'),
            "/replaced": shop.page("", "location.replace('/list/0')"),
            "/refreshed": shop.page("", head='<meta http-equiv="refresh" content="1; url=/list/1">'),
            "/nothing": Reply(status=204),
            "/manual.pdf": Reply(b"%PDF-1.4", type="application/pdf"),
            "*": short_lists,
        }
    )
    wanted = {
        **dict.fromkeys(["/hangs", "/missing", "/broken", "/loops", "/looping-ad"], "failed"),
        **dict.fromkeys(["/nothing", "/manual.pdf"], "skipped"),
        **dict.fromkeys(["/replaced", "/refreshed", "/list/2"], "extracted"),
    }
    settings = {"EXTRACTOR_MAX_CONTEXTS": 2, "EXTRACTOR_PAGE_SECONDS": 6, "EXTRACTOR_HEARTBEAT_SECONDS": 2}
    crawled = crawl([site.url(path) for path in wanted], settings=settings | {"RETRY_TIMES": 1}, **RENDER)
    assert crawled.outcomes == {site.url(path): outcome for path, outcome in wanted.items()}
    assert len(crawled.pages) == len(wanted) == crawled.stats["extractor/pages"]
    assert crawled.prices == shop.expected(range(9))
    assert len(site.asked("/hangs")) == len(site.asked("/broken")) == 2
    assert crawled.stats["extractor/browser/peak_contexts"] == 2
    assert any("/2 busy" in line and site.url("/hangs") in line for line in crawled.log.splitlines())
    assert crawled.status == 3


@pytest.mark.parametrize("victim", ["renderer", "browser", "driver"])
def test_a_killed_process_is_replaced(serve, start_crawl, victim):
    killed = threading.Event()
    site = serve({"/list/2": lambda asked: killed.wait(60) and short_lists(asked), "*": short_lists})
    crawled = start_crawl(urls(site, 6), settings={"EXTRACTOR_MAX_CONTEXTS": 2}, **RENDER)
    wait_until(lambda: site.asked("/list/2"))
    driver, *others = before = browser_processes(crawled)
    renderers = [process for process in others if "--type=renderer" in " ".join(process.cmdline())]
    for process in {"driver": [driver], "browser": driver.children(), "renderer": renderers}[victim]:
        process.kill()
    killed.set()
    assert crawled.wait().prices == shop.expected(range(18))
    assert crawled.status == 0
    assert victim == "renderer" or crawled.stats["extractor/browser/restarts"] == 1
    wait_until(lambda: not still_running(before), 10)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_a_stopped_crawl(serve, start_crawl, stop):
    site = serve({"/list/1": lambda _: site.closed.wait(60) and None, "*": short_lists})
    crawled = start_crawl(urls(site, 2), settings={"EXTRACTOR_MAX_CONTEXTS": 1}, **RENDER)
    wait_until(lambda: site.asked("/list/1"))
    processes = browser_processes(crawled)
    crawled.send(stop)
    assert crawled.wait().prices == shop.expected(range(3))
    assert crawled.status == (3 if stop == signal.SIGINT else -signal.SIGKILL)
    assert len(processes) > 2
    wait_until(lambda: not still_running(processes), 20)


def test_images_fonts_and_media_are_not_loaded_and_scripts_come_from_the_cache(serve, crawl):
    head = "<style>@font-face{font-family:f;src:url(/a.woff2)} h4{font-family:f}</style><script src=/app.js></script>"
    heavy = '<img src="/a.png"><video src="/a.mp4" autoplay muted></video>'
    site = serve(
        {
            "/app.js": Reply("", type="text/javascript", headers={"Cache-Control": "max-age=600"}),
            "*": lambda asked: short_lists(asked).replace("</head>", head + "</head>").replace("</main>", heavy),
        }
    )
    crawled = crawl(urls(site, 3), settings={"EXTRACTOR_MAX_CONTEXTS": 1}, **RENDER)
    assert crawled.prices == shop.expected(range(9))
    assert [asked.path for asked in site.log if asked.path.startswith("/a")] == ["/app.js"]


def test_a_served_site_starts_no_browser(serve, crawl):
    crawled = crawl([serve({"/": shop.listing(20)}).url()], env={"PYTHONPROFILEIMPORTTIME": 1})
    assert crawled.prices == shop.expected(range(20))
    imported = {line.rpartition("|")[2].strip() for line in crawled.log.splitlines() if line.startswith("import time")}
    assert "lxml.etree" in imported
    assert not imported & {"playwright", "scrapy_playwright", "openai", "rich", "dateparser", "trafilatura", "aiohttp"}


def test_without_a_browser_the_page_log_says_what_to_install(serve, crawl, tmp_path):
    site = serve({"/drawn": shop.app(f"add([{shop.record(0)}])"), "/served": shop.listing(3, first=10)})
    nowhere = {"PATH": tmp_path, "PLAYWRIGHT_BROWSERS_PATH": tmp_path, "EXTRACTOR_BROWSER": ""}
    crawled = crawl([site.url("/drawn"), site.url("/served")], env=nowhere)
    assert crawled.prices == shop.expected(range(10, 13))
    assert crawled.verdicts == ["failed", "complete"]
    assert "playwright install" in crawled.seeds[site.url("/drawn")]["reason"]


@pytest.mark.parametrize(("cores", "gibibytes", "contexts"), [(2, 24, 2), (64, 256, 8), (8, 1.5, 3), (0.5, 0.1, 1)])
def test_contexts_fit_the_cores_and_the_memory(cores, gibibytes, contexts):
    assert sizing.contexts_for(cores, gibibytes * 2**30) == contexts


@pytest.mark.parametrize(
    "files",
    [
        {"pod/cpu.max": "150000 100000", "pod/job/cpu.max": "max 100000", "pod/job/memory.max": "1024"},
        {"cpu/cpu.cfs_quota_us": "150000", "cpu/cpu.cfs_period_us": "100000", "memory/memory.limit_in_bytes": "1024"},
    ],
)
def test_a_containers_limits_are_found(tmp_path, files):
    for name, text in (files | {"membership": "0::/pod/job"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert sizing.cgroup_limits(tmp_path, tmp_path / "membership") == (1.5, 1024)
