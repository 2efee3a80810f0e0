"""A second night starts from the first one's routes, and falls back to the browser where they no longer hold."""

import json
from functools import partial

from extractor.api.scripts import fingerprint, unversioned
from tests.support import shop
from tests.support.site import Reply

PAGED = """const page = +(new URLSearchParams(location.search).get('page') || 1);
get('/api/paged?page=' + page).then(r => { add(r.rows);
  if (page < r.pages)
    $('main').insertAdjacentHTML('beforeend', `<a rel="next" href="?page=${page + 1}">Next</a>`) });"""
MORE = """let page = FIRST; const more = () => get('/api/NAME?page=' + page++).then(r => { add(r.rows);
  if (!r.hasMore) $('#more').remove() }); $('#more').onclick = more; if (page == 1) more();"""
BUTTON = '<button id="more">Load more</button>'


class Shop:
    def __init__(self, serve):
        self.counts, self.factor = {"paged": 20, "more": 27, "served": 27, "short": 5}, 100
        self.firsts = dict(zip(self.counts, (0, 100, 200, 300), strict=True))
        more = {name: MORE.replace("NAME", name).replace("FIRST", n) for name, n in (("more", "1"), ("served", "2"))}
        served = shop.page(f"<h1>Tea</h1>{shop.grid(range(200, 206))}{BUTTON}", shop.DRAW + more["served"])
        pages = {
            "/paged": shop.app(PAGED),
            "/more": shop.app(more["more"], BUTTON),
            "/a/served": served,
            "/b/short": shop.app("get('/api/short').then(r => add(r.rows))"),
        }
        handlers = {path: partial(self.page, html) for path, html in pages.items()}
        self.site = serve(handlers | {"*": self.api})
        self.seeds = list(map(self.site.url, pages))

    def page(self, html, _):
        return html.replace("pence / 100", f"pence / {self.factor}")

    def api(self, asked):
        name, page = asked.path.rpartition("/")[2], asked.number("page")
        count = self.counts[name]
        rows = [shop.record(self.firsts[name] + n) for n in shop.on_page(page, 6, count)]
        for row in rows:
            row["amount"]["pence"] *= self.factor // 100
        return {"rows": rows} | ({"pages": -(-count // 6)} if name == "paged" else {"hasMore": page * 6 < count})

    @property
    def expected(self):
        return shop.expected(self.firsts[name] + n for name, count in self.counts.items() for n in range(count))


def test_lists_of_every_kind_need_no_browser_until_the_site_changes(serve, crawl):
    tea = Shop(serve)
    assert crawl(tea.seeds).prices == tea.expected

    tea.counts |= {"paged": 26, "more": 31, "served": 20, "short": 4}
    second = crawl(tea.seeds)
    assert (second.prices, second.verdicts) == (tea.expected, ["complete"] * 4)
    assert "extractor/browser/launches" not in second.stats

    tea.factor = 1000  # The API's unit changes, and with it the script.
    third = crawl(tea.seeds)
    assert (third.prices, third.status) == (tea.expected, 0)
    assert "extractor/api/routes_restored" not in third.stats


def test_a_route_serves_a_seed_at_another_page_of_its_list(serve, crawl):
    tea = Shop(serve)
    crawl([tea.site.url("/paged?page=1")])
    later = crawl([tea.site.url("/paged?page=3")])
    assert (later.prices, later.status) == (shop.expected(range(12, 20)), 0)
    assert "extractor/browser/launches" not in later.stats


def test_a_route_that_fails_is_old_or_cannot_be_read_leaves_the_page_to_the_browser(serve, crawl):
    tea = Shop(serve)
    tea.counts |= {"more": 0, "served": 0, "short": 0}
    first = crawl(tea.seeds[:1])
    (path,) = first.state.glob("sites/*/routes-*.json")
    text = path.read_text()
    old = json.loads(text)
    for entry in old["data"]["templates"].values():
        entry["checked_at"] -= 8 * 86_400
    tea.site.pages["/api/gone"] = Reply(status=404)
    for stored in (text.replace("/api/paged", "/api/gone"), json.dumps(old), text.replace('"decoder"', '"other"')):
        path.write_text(stored)
        later = crawl(tea.seeds[:1])
        assert (later.prices, later.status, later.stats["extractor/browser/launches"]) == (tea.expected, 0, 1)


def test_a_source_that_needs_the_browsers_cookie_is_not_kept(serve, crawl):
    def api(asked):
        rows = [shop.record(n) for n in shop.on_page(asked.number("page"), 6, 14)]
        for row in rows if "region" not in asked.cookies else ():
            row["amount"]["pence"] += 100
        return {"rows": rows, "pages": 3}

    site = serve(
        {
            "/paged": shop.app("document.cookie = 'region=gb';" + PAGED, above="<h1>Tea</h1><p>" + "Fine tea. " * 30),
            "/api/paged": api,
        }
    )
    for _ in range(2):
        assert crawl([site.url("/paged")]).prices == shop.expected(range(14))


def test_the_fingerprint_follows_the_code_and_not_the_pages_values():
    def of(code, bundle=b""):
        return fingerprint(["https://tea.example/app.js"], [code], [bundle])

    assert of("const id = 12, t = 'a1'; fetch(p / 100)") == of("const id = 907, t = 'zz'; fetch(p / 100)")
    assert len({of("fetch(p / 100)"), of("fetch(p / 1000)"), of("fetch(q / 100)"), of("fetch(p / 100)", b"new")}) == 4
    urls = [f"https://tea.example/{name}" for name in ("app.js", "app.3f9a1c2e.js", "app.js?v=4")]
    assert unversioned([*urls, "https://cdn.example/x.js"], "https://tea.example/") == urls[:1]
