import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from extractor.reports.assessment import Assessment
from extractor.reports.charts import MAX_POINTS, charts_of
from extractor.reports.report import render_report
from tests.reports.records import SEED, product, write_run

MARKUP = '"><img src=x onerror="document.title=1"><script>document.title=1</script>' + "long" * 40
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
LOGS = {
    "seeds.jsonl": [
        {"url": SEED, "verdict": "complete", "reason": "", "evidence": "the stated total was reached", "items": 4},
        {"url": f"{SEED}/green", "verdict": "complete", "reason": "every page was read", "pages": 2},
        {"url": "https://walled.example/" + MARKUP, "verdict": "blocked", "reason": MARKUP},
    ],
    "pages.jsonl": [
        {"url": SEED, "outcome": "extracted", "fetched_by": "browser", "rendered_because": MARKUP},
        *({"url": f"{SEED}?page={number}", "outcome": "failed", "reason": "HTTP 503"} for number in range(7)),
    ],
    "rejects.jsonl": [{"item": {"price": MARKUP}, "errors": [{"field": "price", "message": MARKUP}], "url": SEED}],
    "events.jsonl": [
        {"kind": kind, "site": "shop.example", "detail": MARKUP} for kind in ("drift", "learned", "budget")
    ],
    "samples.jsonl": [{"seconds": 5 * n, "pages": n, "items": 4 * n, "memory_mb": 100 + n} for n in range(1, 9)],
}
STATS = {"extractor/llm/calls": 2, "extractor/llm/dollars": 0.0042, "extractor/llm/site/shop.example/calls": 2}


@pytest.fixture
def nights(tmp_path):
    old = write_run(tmp_path, 1, [product(number, brand="Acme") for number in range(4)])
    items = [product(0, name=MARKUP, url="javascript:go()"), product(1, price=9), product(2), product(3)]
    return write_run(tmp_path, 2, items, logs=LOGS, stats=STATS, exit_status=3), old


def test_the_report_in_a_browser_wide_and_narrow(tmp_path, nights):
    path = tmp_path / "report.html"
    path.write_text(render_report(Assessment(*nights)), encoding="utf-8")
    with sync_playwright() as playwright:
        executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
        page = playwright.chromium.launch(executable_path=executable, args=QUIET).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.locator("script, img, a:not([href^='https://'], [href^='#'])").count() == 0
        for section, text in {
            "verdict": "shop.example: brand has gone empty",
            "seeds": "blocked",
            "fill": "was 100%",
            "changes": "price 11 → 9",
            "failures": "7 pages",
            "rejects": "<script>",
            "samples": "<img src=x",
            "rules": "relearned",
            "cost": "$0.0042",
            "charts": "peak 108",
        }.items():
            assert text in page.inner_text(f"#{section}")
        assert all(text in page.inner_text("#seeds") for text in ("stated total was reached", "every page was read"))
        for width in (1280, 360):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert [line.bounding_box()["width"] > 200 for line in page.locator("polyline").all()] == [True] * 3


@pytest.mark.parametrize(
    ("items", "info", "tone", "headline"),
    [
        ([product(1)], {}, "good", "complete"),
        ([product(1)], {"verdicts": {SEED: "partial"}}, "warn", "1 of 1 seed incomplete"),
        ([product(1)], {"finished": None, "exit_status": None}, "bad", "not finished"),
        ([product(1)], {"exit_status": 1}, "bad", "did not deliver"),
        ([], {}, "bad", "no items"),
    ],
)
def test_the_headline(tmp_path, items, info, tone, headline):
    report = Assessment(write_run(tmp_path, 1, items, **info), None)
    assert report.tone == tone
    assert headline in report.headline
    assert report.headline in render_report(report)


def test_a_long_run_makes_a_short_report(tmp_path):
    seeds = [f"https://shop{number}.example/tea" for number in range(3000)]
    pages = [{"url": seed, "outcome": "failed", "reason": f"error {seed[12:]}"} for seed in seeds]
    items = [product(1, seed) for seed in seeds]
    run = write_run(tmp_path, 1, items, verdicts={seeds[-1]: "failed"}, logs={"pages.jsonl": pages})
    html = render_report(Assessment(run, None))
    assert len(html) < 300_000
    assert seeds[-1] in html


def test_thinned_charts_keep_the_peak():
    samples = ({"seconds": n, "pages": 2 * n, "items": 0, "memory_mb": 900 if n == 777 else 100} for n in range(5000))
    pages, _, memory = charts_of(samples)
    assert (pages.summary, memory.summary) == ("average 120", "peak 900")
    assert len(pages.line.split()) <= MAX_POINTS + 1


def test_the_commands(tmp_path, nights):
    def scrapy(*args):
        env = os.environ | {
            "SCRAPY_SETTINGS_MODULE": "extractor.settings",
            "EXTRACTOR_STATE_DIR": str(tmp_path),
            "PYTHONPATH": os.pathsep.join(sys.path),
        }
        command = [sys.executable, "-m", "scrapy", *args]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=False)

    assert "brand has gone empty" in scrapy("report").stdout
    assert nights[0].id in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "3 changed (1 price down), 1 new, 1 removed" in scrapy("diff", "-o", "changes.csv").stdout
    assert (tmp_path / "changes.csv").read_bytes().startswith(b"\xef\xbb\xbfchange,")
    wrong = scrapy("diff", "1999", "last")
    assert (wrong.returncode, wrong.stderr.count("\n")) == (2, 1)
