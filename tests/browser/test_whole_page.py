"""Seeing all of a page: late and hidden content, frames and dialogs. Each page is a seed of one shared crawl."""

import json

from tests.support import shop
from tests.support.site import Reply


def rows(first, count):
    return json.dumps([shop.record(number) for number in range(first, first + count)])


def framed(source):
    return f'<iframe src="{source}" width="900" height="600"></iframe>'


DIALOG = """<div style="position:fixed;inset:0;background:#eee"><p>Nous utilisons des cookies.</p>
<button onclick="fetch('/chose/pay')">S'abonner</button><button onclick="fetch('/chose/all')">Tout accepter</button>
<button onclick="fetch('/chose/none'); this.parentNode.remove(); top.postMessage('go', '*')">Tout refuser</button>
</div>"""
AFTER_CONSENT = "onmessage = () => add(%s)"

# The first product of each page, how many it has, and the page.
PAGES = {
    "noisy": (
        100,
        6,
        shop.app(
            f"""add({rows(100, 6)}); fetch('/poll');
            setInterval(() => fetch('/beacon?' + Date.now()), 200);
            setInterval(() => $('time').textContent = Date.now(), 30);""",
            below="<time></time>",
        ),
    ),
    "waves": (
        200,
        9,
        shop.app(f"""{rows(200, 9)}.forEach((r, n) => setTimeout(add, n < 3 ? 0 : n < 6 ? 900 : 1800, [r]))"""),
    ),
    "placeholders": (
        300,
        5,
        shop.app(
            f"""$('#wares').innerHTML = '<div class="ware skeleton"><h4>Loading…</h4>£0.00</div>'.repeat(5);
            const until = Date.now() + 2000;
            const spin = () => Date.now() < until ? requestAnimationFrame(spin)
              : $('#wares').innerHTML = draw({rows(300, 5)});
            spin();"""
        ),
    ),
    "zero-prices": (
        400,
        5,
        shop.page(
            shop.grid(range(400, 405)).replace('cost">£', 'cost" data-v="').replace("</span>", '">£0.00</span>'),
            "const fill = cost => cost.textContent = '£' + cost.dataset.v;"
            "setTimeout(() => document.querySelectorAll('.cost').forEach(fill), 1200)",
        ),
    ),
    "shadows": (
        500,
        4,
        shop.app(
            f"""const list = $('#wares').attachShadow({{mode: 'open'}});
            for (const r of {rows(500, 4)}) {{
              const tile = list.appendChild(document.createElement('x-tile'));
              tile.innerHTML = `<span slot="n">${{r.label}}</span><i>never shown £1.00</i>`;
              const inside = tile.attachShadow({{mode: 'open'}});
              inside.innerHTML = `<a href="/item/${{r.ref}}"><h4><slot name="n"></slot></h4></a><x-cost></x-cost>`;
              inside.lastChild.attachShadow({{mode: 'open'}}).innerHTML =
                `<b>£${{(r.amount.pence / 100).toFixed(2)}}</b>`;
            }}"""
        ),
    ),
    "frames": (600, 5, shop.page("<h1>Partner shop</h1>" + framed("/advert") + framed("/partner/list"))),
    "consent": (700, 4, shop.app(AFTER_CONSENT % rows(700, 4), below=DIALOG)),
    "consent-in-frame": (800, 4, shop.app(AFTER_CONSENT % rows(800, 4), below=framed("/dialog"))),
    "styled": (
        900,
        4,
        shop.app(
            f"""add({rows(900, 4)}); for (const cost of document.querySelectorAll('.cost'))
            cost.insertAdjacentHTML('beforebegin', '<span class="q1">£0.99</span><span class="q2">£999.00</span>')""",
            above='<link rel="stylesheet" href="/style.css">',
        ),
    ),
    "half-served": (
        1100,
        7,
        shop.page(shop.grid(range(1100, 1104)), shop.DRAW + f"add({rows(1104, 3)})"),
    ),
    "gate": (
        1000,
        4,
        lambda asked: (
            shop.page(shop.grid(range(1000, 1004)))
            if "pass" in asked.cookies
            else Reply("<script>document.cookie = 'pass=1'; location.reload()</script>", 403)
        ),
    ),
}


def test_whole_pages(serve, crawl):
    helpers = {
        "/poll": lambda _: site.closed.wait(120) and None,
        "/beacon": Reply(status=204),
        "/advert": shop.page(shop.card(1)),
        "/partner/list": shop.page(shop.grid(range(600, 605)).replace('"/item', '"item')),
        "/dialog": f"<body>{DIALOG}</body>",
        "/style.css": Reply(".q1{display:none} .q2{text-decoration:line-through}", type="text/css"),
    }
    # A template is told by its address, so each page gets a folder of its own.
    site = serve(helpers | {f"/{name}/list.php": page for name, (_, _, page) in PAGES.items()})
    seeds = [{"url": site.url(f"/{name}/list.php"), "case": name} for name in PAGES]
    crawled = crawl(seeds, settings={"EXTRACTOR_MAX_CONTEXTS": 3})
    found = {name: [item for item in crawled.items if item["_meta"]["case"] == name] for name in PAGES}
    prices = {name: sorted((item["name"], item["price"]) for item in items) for name, items in found.items()}
    assert prices == {name: shop.expected(range(first, first + count)) for name, (first, count, _) in PAGES.items()}
    assert set(crawled.verdicts) == {"complete"}
    assert all(page["rendered_because"] and page["attempts"] == 1 for page in crawled.pages)
    assert found["frames"][0]["url"] == site.url("/partner/item/600")
    assert {item["regular_price"] for item in found["styled"]} == {999}
    assert [asked.path for asked in site.log if asked.path.startswith("/chose")] == ["/chose/none"] * 2


def test_wait_for_outlasts_the_usual_patience(serve, crawl):
    late = f"""const until = Date.now() + 2500, finish = () => {{ add({rows(3, 3)}); $('#wares').className = 'done'; }};
    const spin = () => Date.now() < until ? requestAnimationFrame(spin) : finish();"""
    site = serve({"/": shop.app(f"add({rows(0, 3)}); {late} spin()")})
    assert crawl([site.url()], wait_for="#wares.done").prices == shop.expected(range(6))


def test_a_served_template_costs_one_rendered_page_at_most(serve, crawl):
    def with_script(asked):
        first = 100 * int(asked.path.rpartition("/")[2])
        return shop.page(shop.grid(range(first, first + 12)), "document.title.textContent")

    site = serve({"*": with_script})
    crawled = crawl([site.url(f"/shelf/{number}") for number in range(8)])
    assert len(crawled.items) == 96
    assert len(site.rendered) == 1


def test_a_list_that_may_be_a_first_batch_is_rendered_only_if_its_script_can_draw(serve, crawl):
    def linking(first, script):
        return shop.page(shop.grid(range(first, first + 12)), head=f'<script src="{script}" defer></script>')

    more = f"{shop.DRAW} onscroll = () => {{ onscroll = null; add({rows(12, 5)}) }}; $('main').style.height = '3000px'"
    scripts = {"/menu.js": "document.body.className = 'js'", "/list.js": more}
    site = serve({"/still.php": linking(100, "/menu.js"), "/longer.php": linking(0, "/list.js")})
    site.pages |= {path: Reply(text, type="text/javascript; charset=utf-8") for path, text in scripts.items()}
    assert crawl([site.url("/still.php")]).prices == shop.expected(range(100, 112))
    assert crawl([site.url("/longer.php")]).prices == shop.expected(range(17))
    assert site.rendered == ["/longer.php"]


def test_once_a_script_has_set_the_cookie_plain_requests_pass(serve, crawl):
    gate = "<p>One moment</p><script>document.cookie = 'pass=1; path=/'; location.reload()</script>"
    site = serve({"*": lambda asked: shop.listing(30)(asked) if "pass" in asked.cookies else gate})
    crawled = crawl([site.url(f"/teas?page={number}") for number in (1, 2, 3)])
    assert crawled.prices == shop.expected(range(30))
    assert [page["fetched_by"] for page in crawled.pages].count("browser") == 1


def test_a_page_whose_data_never_comes_has_failed_and_is_not_empty(serve, crawl):
    site = serve({"/silent": lambda _: site.closed.wait(60) and None, "/down": Reply(status=500), "/none": []})
    site.pages |= {f"{path}.php": shop.app(f"get('{path}').then(add)") for path in site.pages}
    seeds = [site.url(f"/{name}.php") for name in ("silent", "down", "none")]
    crawled = crawl(seeds, settings={"RETRY_TIMES": 0, "EXTRACTOR_PAGE_SECONDS": 10})
    assert [crawled.outcomes[url] for url in seeds] == ["failed", "failed", "empty"]


def test_render_never_says_what_it_could_not_see(serve, crawl):
    more = shop.page(shop.grid(range(4)) + "<button>Load more</button>", "void 0")
    site = serve({"/drawn": shop.app(f"add({rows(10, 3)})"), "/more": more})
    crawled = crawl([site.url("/drawn"), site.url("/more")], render="never")
    assert crawled.prices == shop.expected(range(4))
    assert crawled.verdicts == ["failed", "partial"]
    assert not site.rendered
