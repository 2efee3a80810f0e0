"""Lists that go on by scrolling or clicking, walked in the browser."""

import json

import pytest

from tests.support import shop
from tests.support.site import Reply

BATCHES = "let n = 0; const more = () => get('/rows?n=' + ++n).then(rows => (add(rows), rows.length));"


def batches(size, count, first=0):
    return lambda asked: [shop.record(first + n) for n in shop.on_page(asked.number("n"), size, count)]


def rows(first, count):
    return json.dumps([shop.record(number) for number in range(first, first + count)])


def recycled(first, scroller, wrapper):
    script = f"""const all = {rows(first, 60)}, pane = {scroller};
    $('#wares').style.cssText = 'position:relative;height:6000px';
    const show = () => {{
      const top = Math.floor(pane.scrollTop / 100);
      $('#wares').innerHTML = draw(all.slice(top, top + Math.ceil(pane.clientHeight / 100) + 1));
      $('#wares').style.cssText = `box-sizing:border-box;height:6000px;padding-top:${{top * 100}}px`;
    }};
    (pane === document.documentElement ? window : pane).onscroll = show; show();"""
    return shop.page(wrapper % '<div id="wares"></div>', shop.DRAW + script)


def lists(site):
    """Each list has products of its own: its first, how many, and its page."""
    replaced = f"""const all = {rows(300, 14)};
    const more = () => {{
      $('.go')?.remove(); add(all.splice(0, 4));
      if (!all.length) return;
      $('main').insertAdjacentHTML('beforeend', '<div class="go" style="cursor:pointer">Weitere Produkte laden</div>');
      $('.go').onclick = () => setTimeout(more, 150);
    }}; more();"""
    filters = """<aside class="filters"><h3>Marke</h3><label><input type="checkbox">Leaf</label>
    <button onclick="fetch('/wrong')">Mehr anzeigen</button></aside>"""
    numbers = f"""const all = {rows(400, 15)};
    const show = n => {{
      $('#wares').innerHTML = draw(all.slice(n * 5 - 5, n * 5));
      $('nav').innerHTML = [1, 2, 3].map(k =>
        `<button ${{k == n ? 'aria-current=page' : ''}} onclick="show(${{k}})">${{k}}</button>`).join('');
    }}; show(1);"""
    routes = f"""const all = {rows(500, 12)};
    (onhashchange = () => {{
      const n = +(location.hash.match(/\\d+/) || 1);
      $('#wares').innerHTML = draw(all.slice(n * 4 - 4, n * 4));
      $('nav').innerHTML = n < 3 ? `<a href="#/page/${{n + 1}}">Next</a>` : '';
    }})();"""
    tall = f"""const all = {rows(600, 30)}; let busy = false; add(all.splice(0, 10));
    new IntersectionObserver(seen => {{
      if (!seen.at(-1).isIntersecting || busy || !all.length) return;
      busy = true;
      fetch('/slow/' + all.length).then(() => {{ add(all.splice(0, 10)); busy = false; }});
    }}).observe($('hr'));"""
    site.pages |= {"/slow/20": lambda _: site.closed.wait(4) or {}, "/slow/10": {}}
    lazy = f"""const all = {rows(700, 25)}; add(all);
    const watcher = new IntersectionObserver(seen => seen.forEach(e => {{
      if (e.isIntersecting) e.target.textContent = e.target.dataset.text;
    }}));
    document.querySelectorAll('.cost').forEach(c => {{
      c.dataset.text = c.textContent; c.textContent = ' '; watcher.observe(c);
    }});"""
    return {
        "window": (100, 60, recycled(100, "document.documentElement", "%s")),
        "pane": (200, 60, recycled(200, "$('#pane')", '<div id="pane" style="height:500px;overflow:auto">%s</div>')),
        "replaced": (300, 14, shop.app(replaced, above=filters)),
        "numbers": (400, 15, shop.app(numbers, below='<nav class="pagination"></nav>')),
        "routes": (500, 12, shop.app(routes, below="<nav></nav>")),
        "tall-footer": (600, 30, shop.app(tall, below='<hr><div style="height:4000px">About us</div>')),
        "lazy-prices": (700, 25, shop.app(lazy)),
    }


@pytest.mark.parametrize("render", ["auto", "always"])
def test_every_way_of_going_on(serve, crawl, render):
    site = serve({})
    cases = lists(site)
    site.pages |= {f"/{name}/list.php": page for name, (_, _, page) in cases.items()}
    seeds = [{"url": site.url(f"/{name}/list.php"), "case": name} for name in cases]
    crawled = crawl(seeds, render=render, settings={"EXTRACTOR_MAX_CONTEXTS": 3})
    found = {
        name: sorted((i["name"], i["price"]) for i in crawled.items if i["_meta"]["case"] == name) for name in cases
    }
    assert found == {name: shop.expected(range(first, first + count)) for name, (first, count, _) in cases.items()}
    assert set(crawled.verdicts) == {"complete"}
    assert not site.asked("/wrong")


def test_served_lists_that_go_on_by_script(serve, crawl):
    def fragment(first):
        return lambda asked: "".join(shop.card(first + n) for n in shop.on_page(asked.number("n"), 8, 38))

    scrolls = """let n = 1, busy; addEventListener('scroll', async () => {
      if (busy || innerHeight + scrollY < document.body.offsetHeight - 200) return;
      busy = true;
      const html = await (await fetch('/more?n=' + ++n)).text();
      wares.insertAdjacentHTML('beforeend', html); busy = !html;
    });"""
    swaps = """let n = 1; async function go() {
      wares.innerHTML = await (await fetch('/swap?n=' + ++n)).text();
      if (n == 5) document.querySelector('.pager').remove();
    }"""
    tall = "<style>.ware{height:200px}</style>"
    pager = '<p class="pager"><a href="#" onclick="go(); return false">Suivant</a></p>'
    pages = {
        "/scrolls.php": shop.page(shop.grid(range(8)), scrolls, tall),
        "/swaps.php": shop.page(shop.grid(range(100, 108)) + pager, swaps),
    }
    site = serve(pages | {"/more": fragment(0), "/swap": fragment(100)})
    crawled = crawl([site.url(path) for path in pages])
    assert crawled.prices == shop.expected([*range(38), *range(100, 138)])
    assert [(page["fetched_by"], page["items"]) for page in crawled.pages] == [("api", 38)] * 2


def test_a_long_list_streams_out_and_outlasts_the_page_deadline(serve, start_crawl):
    streamed = []

    def slow(asked):
        site.closed.wait(0.5)
        streamed.append(len(crawled.items))
        return batches(30, 480)(asked)

    button = "more(); $('button').onclick = () => more().then(count => count || $('button').remove())"
    site = serve({"/": shop.app(BATCHES + button, below="<button>Load more</button>"), "/rows": slow})
    crawled = start_crawl([site.url()], render="always", settings={"EXTRACTOR_PAGE_SECONDS": 7})
    assert crawled.wait().prices == shop.expected(range(480))
    assert streamed[-1] == 480
    assert site.rendered == ["/"]


def test_a_list_without_end_stops_at_the_limit_and_is_partial(serve, crawl):
    endless = "more(); onscroll = () => innerHeight + scrollY > document.body.offsetHeight - 50 && more()"
    site = serve({"/": shop.app(BATCHES + endless), "/rows": batches(12, 10**6)})
    crawled = crawl([site.url()], render="always", max_depth=3)
    assert set(shop.expected(range(48))) <= set(crawled.prices)
    assert (crawled.verdicts, crawled.status) == (["partial"], 3)
    assert "max_depth" in crawled.seeds[site.url()]["reason"]


def test_a_429_is_not_the_end_of_a_list_and_a_lasting_error_makes_it_partial(serve, crawl):
    def limited(asked):
        if asked.number("n") == 2 and len(site.asked("/rows")) == 2:
            return Reply("", 429, headers={"Retry-After": "2"})
        return Reply("", 400) if asked.number("n") == 4 else batches(5, 30)(asked)

    script = """let n = 1; const more = () => get('/rows?n=' + n).then(rows => { add(rows); n++; }, () => {});
    more(); $('button').onclick = more;"""
    site = serve({"/": shop.app(script, below="<button>Show more</button>"), "/rows": limited})
    crawled = crawl([site.url()], render="always", settings={"RETRY_TIMES": 0})
    assert crawled.prices == shop.expected(range(15))
    refused, again = site.asked("/rows")[1:3]
    assert again.at - refused.at >= 2
    assert crawled.verdicts == ["partial"]
    assert "400" in crawled.pages[0]["reason"]


def test_a_challenge_in_the_middle_of_a_list_is_reported_and_a_broken_beacon_is_not(serve, crawl):
    wall = "<title>Just a moment...</title><h1>Verify you are human</h1><div class=g-recaptcha></div>"
    walled = f"add({rows(0, 4)}); $('button').onclick = () => location = '/wall'"
    noisy = f"add({rows(4, 4)}); (onscroll = () => fetch('/beacon'))(); $('main').style.height = '2000px'"
    pages = {"/a.php": shop.app(walled, below="<button>Load more</button>"), "/b.php": shop.app(noisy)}
    site = serve(pages | {"/wall": wall, "/beacon": Reply(status=500)})
    crawled = crawl([site.url(path) for path in pages], render="always")
    assert crawled.prices == shop.expected(range(8))
    assert crawled.outcomes == {site.url("/a.php"): "blocked", site.url("/b.php"): "extracted"}
    assert crawled.verdicts == ["partial", "complete"]


def test_fewer_items_than_the_page_states_is_partial(serve, crawl):
    site = serve({"/": shop.app(f"add({rows(0, 8)})", above="<h1>Tea things</h1><p>40 results</p>")})
    crawled = crawl([site.url()])
    assert crawled.prices == shop.expected(range(8))
    assert crawled.seeds[site.url()]["reason"] == "the page states 40 results, but 8 were found"
