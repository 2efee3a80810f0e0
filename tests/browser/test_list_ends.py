"""Lists that seem to have ended and have not."""

import json

from tests.support import shop
from tests.support.site import Reply

BUTTON = "<button>Load more</button>"
REFILL = """const fill = rows => rows.forEach((r, n) => {
  const ware = $('#wares').children[n];
  ware.querySelector('a').href = '/item/' + r.ref;
  ware.querySelector('h4').firstChild.data = r.label;
  ware.querySelector('.cost').firstChild.data = '£' + (r.amount.pence / 100).toFixed(2);
});"""

# How many products each list has, its script, and what stands below it. The script finds the products in `all`.
LISTS = {
    "refilled-in-place": (
        32,
        REFILL + "add(all.splice(0, 4)); $('button').onclick = () => fill(all.splice(0, 4))",
        "<button>Next page</button>",
    ),
    "spinner-first": (
        12,
        """add(all.splice(0, 4)); $('button').onclick = () => {
          $('button').hidden = true; $('main').append(document.createElement('i'));
          setTimeout(() => { add(all.splice(0, 4)); $('button').hidden = !all.length; }, 1500);
        }""",
        BUTTON,
    ),
    "button-rests": (
        12,
        """($('button').onclick = () => {
          add(all.splice(0, 4)); $('button').disabled = true;
          setTimeout(() => $('button').disabled = !all.length, 1500);
        })()""",
        BUTTON,
    ),
    "emptied-between-pages": (
        12,
        """add(all.splice(0, 4)); $('button').onclick = () => {
          const rows = all.splice(0, 4); $('#wares').innerHTML = '<p>Brewing</p>'; clearTimeout(window.due);
          window.due = setTimeout(() => { $('#wares').innerHTML = draw(rows); }, 1500);
        }""",
        "<button>Next page</button>",
    ),
    "sliding-numbers": (
        24,
        """(window.show = n => {
          $('#wares').innerHTML = draw(all.slice(n * 4 - 4, n * 4));
          $('p').innerHTML = [n - 1, n, n + 1].filter(k => k > 0 && k < 7).map(k =>
            `<span class="${k == n ? 'active' : ''}" onclick="show(${k})">${k}</span>`).join(' ');
        })(1)""",
        "<p></p>",
    ),
    "unknown-words": (
        12,
        "($('button').onclick = () => add(all.splice(0, 4)))()",
        "<p>12 products</p><button>Pour me another</button>",
    ),
    "sold-out-priced-late": (
        24,
        """add(all);
        const watcher = new IntersectionObserver(seen => seen.forEach(e => {
          if (e.isIntersecting) e.target.textContent = e.target.dataset.text;
        }));
        document.querySelectorAll('.cost').forEach((cost, n) => {
          cost.insertAdjacentHTML('afterend', `<div>${n % 4 == 3 ? 'Sold out' : 'In stock'}</div>`);
          cost.dataset.text = cost.textContent; cost.textContent = ' '; watcher.observe(cost);
        });""",
        "",
    ),
    "long-way-down": (
        16,
        """add(all.splice(0, 12));
        document.querySelectorAll('.ware').forEach(ware => ware.style.height = '3000px');
        onscroll = () => $('hr').append(document.createElement('i'));
        new IntersectionObserver(([e]) => e.isIntersecting && add(all.splice(0))).observe($('hr'));""",
        "<hr>",
    ),
    "wheel": (12, "add(all.splice(0, 4)); addEventListener('wheel', () => add(all.splice(0, 4)))", ""),
    "one-long-row": (
        12,
        """const row = $('#wares'); add(all.splice(0, 4));
        row.style = 'display:grid; grid-auto-flow:column; grid-auto-columns:600px; overflow-x:auto';
        row.onscroll = () => row.scrollLeft + row.clientWidth > row.scrollWidth - 50 && add(all.splice(0, 4));""",
        "",
    ),
    "asks-a-worker": (
        12,
        """const code = 'let n = 0; onmessage = () => setTimeout(() => postMessage(1), n++ ? 2000 : 0)';
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        (worker.onmessage = () => { add(all.splice(0, 4)); $('button').disabled = !all.length; })();
        $('button').onclick = () => { $('button').disabled = true; worker.postMessage(1); };""",
        BUTTON,
    ),
    "fits-the-window": (9, "add(all.splice(0, 3)); onscroll = () => add(all.splice(0, 3))", ""),
    "asks-to-retry": (
        12,
        """let presses = 0; ($('button').onclick = () => {
          $('button').textContent = ++presses == 3 ? 'Retry' : 'Load more';
          if (presses != 3) add(all.splice(0, 4));
          $('button').hidden = !all.length;
        })()""",
        BUTTON,
    ),
    "prices-count-up": (
        4,
        """add(all);
        document.querySelectorAll('.cost').forEach(cost => {
          const price = +cost.textContent.slice(1), began = performance.now();
          (function step() {
            const share = Math.min((performance.now() - began) / 1200, 1);
            cost.textContent = '£' + (price * share).toFixed(2);
            if (share < 1) requestAnimationFrame(step);
          })();
        });""",
        "",
    ),
    "show-all": (
        7,
        "add(all.splice(0, 4)); $('button').onclick = () => { add(all); $('button').remove(); }",
        "<button>Alle anzeigen</button>",
    ),
    "accordion": (
        12,
        """$('#wares').insertAdjacentHTML('beforebegin', '<h2><button aria-expanded="true">Green</button></h2>');
        add(all.splice(0, 4));
        document.querySelectorAll('[aria-expanded=false]').forEach(button => button.onclick = () => {
          button.ariaExpanded = true; button.parentNode.nextSibling.innerHTML = draw(all.splice(0, 4));
        });""",
        "".join(f'<h2><button aria-expanded="false">{name}</button></h2><div></div>' for name in ("Black", "White")),
    ),
}


def test_a_list_is_walked_to_its_real_end(serve, crawl):
    numbers = {name: range(100 * n, 100 * n + LISTS[name][0]) for n, name in enumerate(LISTS)}
    site = serve({})
    for name, (_, script, below) in LISTS.items():
        products = json.dumps([shop.record(number) for number in numbers[name]])
        site.pages[f"/{name}/list.php"] = shop.app(f"const all = {products}; {script}", below=below)
    seeds = [{"url": site.url(f"/{name}/list.php"), "case": name} for name in LISTS]
    crawled = crawl(seeds, settings={"EXTRACTOR_MAX_CONTEXTS": 3})
    found = {
        name: sorted((i["name"], i["price"]) for i in crawled.items if i["_meta"]["case"] == name) for name in LISTS
    }
    assert found == {name: shop.expected(numbers[name]) for name in LISTS}
    assert set(crawled.verdicts) == {"complete"}


def test_an_error_or_a_challenge_with_status_200_is_not_the_end(serve, crawl):
    def failing(first, failure):
        batch = {"rows": [shop.record(first + number) for number in range(6)], "hasMore": True}
        return lambda asked: batch if asked.number("n") == 1 else failure

    script = "let n = 1; ($('button').onclick = () => get('%s?n=' + n).then(r => { add(r.rows); n++; }))()"
    sources = {"/busy": failing(0, {"error": "busy"}), "/walled": failing(6, "<title>Are you a robot?</title>")}
    site = serve(sources | {f"{path}.php": shop.app(script % path, below=BUTTON) for path in sources})
    seeds = [site.url(f"{path}.php") for path in sources]
    crawled = crawl(seeds)
    assert crawled.prices == shop.expected(range(12))
    assert crawled.verdicts == ["partial", "partial"]
    assert [crawled.outcomes[url] for url in seeds] == ["extracted", "blocked"]


def test_a_script_that_fails_in_the_middle_of_its_list_is_not_the_end(serve, crawl):
    def rows(first, count, broken=None):
        return [shop.record(first + n) | ({"amount": None} if n == broken else {}) for n in range(count)]

    def source(asked):
        start = 4 * asked.number("n") - 4
        return {"rows": rows(300, 14, broken=5)[start : start + 4]}

    local = (
        "const all = %s; ($('button').onclick = () => { add(all[0].ref ? all.slice(0, 4) : []); all.splice(0, 4) })()"
    )
    fetching = "let n = 1; ($('button').onclick = () => get('/rows?n=' + n++).then(r => add(r.rows)))()"
    says = """const all = %s;
    ($('button').onclick = () => all.length ? add(all.splice(0, 4)) : $('button').outerHTML = '<p>%s</p>')()"""
    pages = {
        "/stuck.php": local % json.dumps(rows(100, 14, broken=9)),
        "/careless.php": local % json.dumps(rows(200, 10)),
        "/skips.php": fetching,
        "/hangs.php": says % (json.dumps(rows(400, 8)), "Loading…"),
        "/regrets.php": says % (json.dumps(rows(500, 8)), "Something went wrong."),
    }
    site = serve({"/rows": source} | {path: shop.app(script, below=BUTTON) for path, script in pages.items()})
    crawled = crawl([*map(site.url, pages)], render="always", settings={"EXTRACTOR_MAX_CONTEXTS": 3})
    stuck, careless, skips, hangs, regrets = (crawled.seeds[site.url(path)] for path in pages)
    assert (careless["verdict"], careless["items"]) == ("complete", 10)
    assert [(one["verdict"], one["items"]) for one in (stuck, skips)] == [("partial", 8), ("partial", 10)]
    assert all("script failed" in one["reason"] for one in (stuck, skips))
    assert 'says "Loading…"' in hangs["reason"]
    assert 'says "Something went wrong."' in regrets["reason"]


def test_batches_that_the_page_hides_are_not_the_end(serve, crawl):
    def source(asked):
        number = asked.number("n")
        return {"rows": [shop.record(n) | {"hidden": 1 < number < 5} for n in shop.on_page(number, 4, 20)]}

    script = """let n = 1;
    ($('button').onclick = () => get('/rows?n=' + n++).then(r => add(r.rows.filter(row => !row.hidden))))()"""
    site = serve({"/rows": source, "/tea": shop.app(script, below=BUTTON)})
    crawled = crawl([site.url("/tea")], render="always")
    assert (crawled.status, crawled.prices) == (0, shop.expected([*range(4), *range(16, 20)]))


def test_a_short_list_that_ends_says_nothing_about_a_longer_one(serve, crawl):
    rest = json.dumps([shop.record(number) for number in range(121, 126)])
    script = f"""{shop.DRAW} $('main').style.height = '3000px';
    onscroll = () => $('#wares').children.length == 21 && add({rest})"""
    head = '<script src="/list.js" defer></script>'
    shelves = {"/shelf/1": range(10), "/shelf/2": range(100, 121)}
    site = serve({path: shop.page(shop.grid(numbers), head=head) for path, numbers in shelves.items()})
    site.pages["/list.js"] = Reply(script, type="text/javascript; charset=utf-8")
    crawled = crawl([site.url(path) for path in shelves])
    assert crawled.prices == shop.expected([*range(10), *range(100, 126)])


def test_a_full_batch_is_looked_at_although_an_advert_takes_a_place_in_it(serve, crawl):
    advert = '<div class="promo"><a href="/sale"><img src="/sale.jpg">Our summer sale</a></div>'
    cards = f'<div id="wares">{"".join(map(shop.card, range(11)))}{advert}</div>'
    rest = json.dumps([shop.record(number) for number in range(11, 14)])
    script = f"{shop.DRAW} const all = {rest}; $('main').style.height = '3000px'; onscroll = () => add(all.splice(0))"
    site = serve({"/tea": shop.page(cards, head='<script src="/list.js" defer></script>')})
    site.pages["/list.js"] = Reply(script, type="text/javascript; charset=utf-8")
    assert crawl([site.url("/tea")]).prices == shop.expected(range(14))


def test_a_late_button_is_found_on_every_page_of_a_template(serve, crawl):
    def shelf(asked):
        first = 100 * int(asked.path.rpartition("/")[2])
        script = f"""const all = {json.dumps([shop.record(first + n) for n in range(8)])}; add(all.splice(0, 4));
        setTimeout(() => $('button').hidden = false, 1500);
        $('button').onclick = () => {{ add(all); $('button').remove(); }};"""
        return shop.app(script, below="<button hidden>Load more</button>")

    site = serve({"*": shelf})
    crawled = crawl([site.url(f"/shelf/{number}") for number in range(4)], settings={"EXTRACTOR_MAX_CONTEXTS": 1})
    assert crawled.prices == shop.expected(100 * shelf + n for shelf in range(4) for n in range(8))
