"""Leaving the browser for the page's own data source, and coming back to it."""

import json

import pytest

from tests.support import shop
from tests.support.site import Reply

COUNT, SIZE = 47, 6
BUTTON = "<button>Load more</button>"
ON_CLICK = "more(); $('button').onclick = more;"


def records(start, first=0):
    return [shop.record(first + number) for number in range(start, min(start + SIZE, COUNT))]


def by_offset(asked):
    return {"hits": records(asked.number("from", 0)), "meta": {"total": COUNT}}


OFFSETS = """let from = 0;
const more = () => get(`/search?size=6&from=${from}&_=${Date.now()}`).then(r => {
  add(r.hits); from += 6; if (from >= 47) $('button').remove();
});"""


def by_cursor(asked):
    if asked.headers["X-Token"] != "t0k":
        return Reply("", 403)
    after = json.loads(asked.body)["variables"]["after"]
    start = int(after.removeprefix("c_"), 16) if after else 0
    info = {"hasNextPage": start + SIZE < COUNT, "endCursor": f"c_{start + SIZE:04x}"}
    return {"data": {"wares": {"edges": [{"node": row} for row in records(start)], "pageInfo": info}}}


CURSORS = """let after = null;
const more = () => get('/graphql', {method: 'POST', headers: {'X-Token': 't0k', 'Content-Type': 'application/json'},
  body: JSON.stringify({query: 'query Wares', variables: {after}})}).then(({data: {wares}}) => {
  add(wares.edges.map(e => e.node)); after = wares.pageInfo.endCursor;
  if (!wares.pageInfo.hasNextPage) $('button').remove();
});"""


def by_form(asked):
    number = int(asked.body.decode().rpartition("paged=")[2])
    return {"markup": "".join(map(shop.card, shop.on_page(number, SIZE, COUNT)))}


FORMS = """let n = 0;
const more = () => {
  const ask = new XMLHttpRequest(); ask.open('POST', '/ajax'); ask.responseType = 'json';
  ask.onload = () => { $('#wares').innerHTML += ask.response.markup; if (n * 6 >= 47) $('button').remove(); };
  ask.send(new URLSearchParams({action: 'list', paged: ++n}));
};"""


def by_link(asked):
    start = int(asked.query.get("t", "x0")[1:], 16)
    return {"results": records(start), "next": f"/feed?t=x{start + SIZE:x}" if start + SIZE < COUNT else None}


LINKS = """let url = '/feed';
const more = () => get(url).then(r => { add(r.results); url = r.next; if (!url) $('button').remove(); });"""


@pytest.mark.parametrize(
    ("script", "path", "api"),
    [
        (OFFSETS, "/search", by_offset),
        (CURSORS, "/graphql", by_cursor),
        (FORMS, "/ajax", by_form),
        (LINKS, "/feed", by_link),
    ],
    ids=["offset", "cursor", "fragments", "link"],
)
def test_a_list_goes_on_over_plain_http(serve, crawl, script, path, api):
    site = serve({"/": shop.app(script + ON_CLICK, below=BUTTON), path: api})
    crawled = crawl([site.url()])
    assert crawled.prices == shop.expected(range(COUNT))
    assert sum(asked.from_browser for asked in site.asked(path)) == 2
    assert {(item["currency"], item["url"].rpartition("/")[0]) for item in crawled.items} == {
        ("GBP", site.url("/item"))
    }
    assert [(page["url"], page["items"], page["fetched_by"]) for page in crawled.pages] == [(site.url(), COUNT, "api")]
    assert crawled.status == 0


def refused(asked):
    return by_offset(asked) if asked.from_browser else Reply("", 403)


def refused_later(asked):
    return by_offset(asked) if asked.from_browser or asked.number("from") < 24 else Reply("", 403)


def other_prices(asked):
    answer = by_offset(asked)
    for row in [] if asked.from_browser else answer["hits"]:
        row["amount"]["pence"] += 100
    return answer


def empty_too_early(asked):
    return by_offset(asked) | ({} if asked.from_browser or asked.number("from") != 24 else {"hits": []})


@pytest.mark.parametrize("api", [refused, refused_later, other_prices, empty_too_early])
def test_a_replay_that_goes_wrong_loses_nothing(serve, crawl, api):
    site = serve({"/": shop.app(OFFSETS + ON_CLICK, below=BUTTON), "/search": api})
    crawled = crawl([site.url()])
    assert crawled.prices == shop.expected(range(COUNT))
    assert not all(asked.from_browser for asked in site.asked("/search"))
    assert (len(crawled.pages), crawled.status) == (1, 0)


def test_numbers_that_end_a_list_too_early_and_an_offset_after_a_short_batch(serve, crawl):
    def uneven(asked):
        start = asked.number("from")
        return {"hits": records(start)[: 4 if start == 24 else SIZE], "hasMore": start + SIZE < COUNT}

    def clamped(asked):
        return {"hits": records(min(asked.number("from"), 18)), "count": 24}

    script = OFFSETS.replace("from += 6", "from += r.hits.length") + ON_CLICK
    apis = [lambda asked: {"hits": records(asked.number("from")), "lastPage": 7}, uneven, clamped]
    sites = [serve({"/": shop.app(script, below=BUTTON), "/search": api}) for api in apis]
    crawled = crawl([site.url() for site in sites])
    assert (crawled.prices, crawled.status) == (shop.expected([*range(COUNT), *range(COUNT), *range(24)]), 0)


def test_an_empty_batch_is_no_end_if_the_next_has_records(serve, crawl):
    def holed(asked):
        return {"hits": [] if asked.number("from") == 24 else by_offset(asked)["hits"]}

    script = OFFSETS.replace("from >= 47", "!r.hits.length") + ON_CLICK
    site = serve({"/": shop.app(script, below=BUTTON), "/search": holed})
    crawled = crawl([site.url()], settings={"RETRY_TIMES": 0})
    assert crawled.verdicts == ["partial"] and "came empty" in crawled.seeds[site.url()]["reason"]


def test_an_api_that_robots_txt_forbids_is_not_replayed(serve, crawl):
    robots = Reply("User-agent: *\nDisallow: /search", type="text/plain")
    site = serve({"/": shop.app(OFFSETS + ON_CLICK, below=BUTTON), "/search": by_offset, "/robots.txt": robots})
    assert crawl([site.url()]).prices == shop.expected(range(COUNT))
    assert all(asked.from_browser for asked in site.asked("/search"))


STOCK = {1: "In stock", 2: "Sold out", 3: "Pre-order"}
NUMBERED = f"""const n = +(location.pathname.match(/\\d+/) || 1), stock = {json.dumps(STOCK)};
const show = r => {{
  add(r.rows);
  document.querySelectorAll('.ware').forEach((w, k) =>
    w.insertAdjacentHTML('beforeend', `<p>${{stock[r.rows[k].code]}}</p>`));
  if (r.has_more) $('nav').innerHTML = `<a href="/teas/page/${{n + 1}}">Next</a>`;
}};"""


def numbered_page(start):
    rows = [row | {"code": 3 if row["ref"] == 26 else 1 + row["ref"] % 2} for row in records(start)]
    return {"rows": rows, "has_more": start + SIZE < COUNT}


@pytest.mark.parametrize("source", ["api", "state"])
def test_numbered_pages_need_the_browser_only_to_learn_and_for_a_new_code(serve, crawl, source):
    def page(asked):
        number = int(asked.path.rpartition("/")[2]) if "page" in asked.path else 1
        state = f"window.__STATE__ = {json.dumps(numbered_page(number * SIZE - SIZE))}; show(window.__STATE__)"
        call = "get('/rows?skip=' + (n - 1) * 6).then(show)"
        return shop.app(NUMBERED + (call if source == "api" else state), below="<nav></nav>")

    site = serve({"/rows": lambda asked: numbered_page(asked.number("skip")), "*": page})
    crawled = crawl([site.url("/teas")])
    assert crawled.prices == shop.expected(range(COUNT))
    stock = {item["name"]: item["availability"] for item in crawled.items}
    assert [stock[shop.name_of(number)] for number in (26, 44, 45)] == ["PreOrder", "InStock", "OutOfStock"]
    assert site.rendered == ["/teas", "/teas/page/5"]
    assert [page["url"] for page in crawled.pages] == [
        site.url("/teas"),
        *(site.url(f"/teas/page/{n}") for n in range(2, 9)),
    ]


def test_a_step_is_not_learned_across_a_batch_that_was_not_understood(serve, crawl):
    """The second batch comes with a price that the page changes, so no rule explains it."""

    def api(asked):
        rows = records(asked.number("from", 0))
        for row in rows:
            row["amount"]["pence"] += 11 * (row["ref"] == 8)
        return {"hits": rows}

    script = OFFSETS.replace("add(r.hits)", "r.hits.forEach(h => h.amount.pence -= 11 * (h.ref == 8)); add(r.hits)")
    site = serve({"/": shop.app(script + ON_CLICK, below=BUTTON), "/search": api})
    assert crawl([site.url()]).prices == shop.expected(range(COUNT))
    assert [asked.number("from") for asked in site.asked("/search") if not asked.from_browser] == [
        18,
        24,
        30,
        36,
        42,
        48,
    ]


def test_a_source_that_a_second_request_corrects_is_not_replayed(serve, crawl):
    """Only a late product has an offer, so the first batches agree with the screen."""

    def api(asked):
        rows = records(asked.number("n") * SIZE, first=100)
        return [row | {"amount": {"pence": 9999}} if row["ref"] == 140 else row for row in rows]

    script = """let n = 0; const more = async () => {
      const rows = await get('/rows?n=' + n++), offers = await get('/offers?ids=' + rows.map(r => r.ref));
      add(rows.map(r => offers[r.ref] ?? r)); if (n == 8) $('button').remove();
    };"""
    site = serve({"/": shop.app(script + ON_CLICK, below=BUTTON), "/rows": api})
    site.pages["/offers"] = lambda asked: {140: shop.record(140)} if "140" in asked.target else {}
    assert crawl([site.url()]).prices == shop.expected(range(100, 100 + COUNT))
