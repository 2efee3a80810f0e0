"""Lists behind selects, posted forms, tabs, frames and click handlers. Each is a seed of one shared crawl."""

import json
from urllib.parse import parse_qsl

from tests.support import shop
from tests.support.site import Reply

SIZE = 4
TITLE = "<h1>Tea things</h1>"


def rows(first, count):
    return json.dumps([shop.record(number) for number in range(first, first + count)])


def cards(first, page, count=12):
    return "".join(shop.card(first + n) for n in shop.on_page(page, SIZE, count))


def options(current, last=3):
    return "".join(f"<option{' selected' * (n == current)}>{n}</option>" for n in range(1, last + 1))


def posted(asked):
    return dict(parse_qsl(asked.body.decode()))


def select_in_a_get_form(first):
    def page(asked):
        number = asked.number("pg") if asked.query.get("shelf", "tea") == "tea" else 1
        form = (
            f'<form><input type="hidden" name="shelf" value="tea"><select name="pg">{options(number)}</select></form>'
        )
        return shop.page(f"{TITLE}<div>{cards(first, number)}</div>{form}")

    return page


def select_in_a_posted_form(first):
    def page(asked):
        number = int(posted(asked).get("x", 1))
        form = f'<form method="post">Seite <select name="x">{options(number)}</select> <button>Los</button></form>'
        return shop.page(f"{TITLE}<div>{cards(first, number)}</div>{form}")

    return page


def select_with_a_script(first):
    script = f"""const all = {rows(first, 12)};
    const shown = () => all.slice($('select').selectedIndex * 4).slice(0, 4);
    ($('select').onchange = () => $('#wares').innerHTML = draw(shown()))()"""
    return shop.app(script, below=f"<p><select>{options(0)}</select> / 3</p>")


def postback(first, spoiled=0):
    """As a GridView, with groups of two page numbers."""

    def page(asked):
        number = int(posted(asked).get("__EVENTARGUMENT", "$1").partition("$")[2])
        if number == spoiled:
            return shop.page("<h1>Obras</h1><img src=/works.png>")
        start = number - (number - 1) % 2
        labels = {n: str(n) if start <= n <= start + 1 else "..." for n in range(max(start - 1, 1), min(start + 3, 5))}
        cells = "".join(
            f"<td><span>{n}</span></td>"
            if n == number
            else f"""<td><a href="javascript:__doPostBack('grid','Page${n}')">{label}</a></td>"""
            for n, label in labels.items()
        )
        hidden = '<input type="hidden" name="__VIEWSTATE" value="x"><input type="hidden" name="__EVENTARGUMENT">'
        script = (
            "function __doPostBack(_, a) { document.forms[0].__EVENTARGUMENT.value = a; document.forms[0].submit() }"
        )
        grid = f"<div>{cards(first, number, 16)}</div>"
        pager = f"<table><tr>{cells}</tr></table>"
        return shop.page(f'<form method="post">{hidden}{TITLE}{grid}{pager}</form>', script)

    return page


def tab_bar(*names):
    tabs = (f'<button role="tab" aria-selected="{str(not n).lower()}">{name}</button>' for n, name in enumerate(names))
    return f'<div role="tablist">{"".join(tabs)}</div>'


TABS = """const tabs = [...document.querySelectorAll('[role=tab]')];
tabs.forEach((tab, n) => tab.onclick = () => { tabs.forEach(t => t.ariaSelected = t === tab); show(n); });"""


def tabs_with_more(first):
    """The second tab begins with what the first has shown."""
    script = f"""const all = {rows(first, 16)}, parts = [all.slice(0, 8), all.slice(0, 12), [], all.slice(12)];
    let left;
    const more = $('#more').onclick = () => {{ add(left.splice(0, 4)); $('#more').hidden = !left.length; }};
    const show = n => {{ $('#wares').innerHTML = ''; left = [...parts[n]]; more(); }}; show(0); {TABS}"""
    above = TITLE + tab_bar("Sale", "Tins", "Gifts", "Pots")
    return shop.app(script, above=above, below='<button id="more">Load more</button>')


def served_tab(first, path):
    script = (
        f"""{shop.DRAW} const show = n => get('{path}?tab=' + n).then(r => $('#wares').innerHTML = draw(r.rows));"""
    )
    return shop.page(TITLE + tab_bar("Tins", "Pots", "Cups") + shop.grid(range(first, first + 4)), script + TABS)


LAZY = """customElements.define('turbo-frame', class extends HTMLElement { connectedCallback() {
  const src = this.getAttribute('src'), watcher = new IntersectionObserver(async seen => {
    if (!seen[0].isIntersecting) return;
    watcher.disconnect();
    const page = new DOMParser().parseFromString(await (await fetch(src)).text(), 'text/html');
    this.innerHTML = page.querySelector('turbo-frame').innerHTML; this.setAttribute('complete', '');
  });
  if (src) watcher.observe(this);
}})"""


def nested_frames(first, script=LAZY):
    def page(asked):
        number = asked.number("page")
        more = f'<turbo-frame src="?page={number + 1}" loading="lazy">…</turbo-frame>' * (number < 3)
        batch = f'<turbo-frame><div class="grid">{cards(first, number)}</div>{more}</turbo-frame>'
        return shop.page(TITLE + batch, script)

    return page


def nested_iframes(first):
    def page(asked):
        number = asked.number("page")
        more = f'<iframe src="?page={number + 1}" loading="lazy"></iframe>' * (number < 3)
        return shop.page(f"{TITLE}<div>{cards(first, number)}</div>{more}")

    return page


def frames_side_by_side(first):
    def page(asked):
        if "page" in asked.query:
            return shop.page(f"<div>{cards(first, asked.number('page'))}</div>")
        return shop.page(
            "".join(f'<iframe src="?page={n}" loading="lazy" height="4000"></iframe><br>' for n in (1, 2, 3))
        )

    return page


def ignored_link(first, label):
    script = f"""const all = {rows(first, 12)}, link = $('#on'); let n = 1;
    (link.onclick = () => {{
      add(all.splice(0, 4)); link.href = '?page=' + ++n; if (!all.length) link.remove(); return false;
    }})()"""
    return shop.app(script, below=f'<a id="on">{label}</a>')


def behind_a_consent_frame(first):
    script = f"""{shop.DRAW} onmessage = () => $('#wall').remove();
    $('#more').onclick = () => $('#wall') || (add({rows(first + 4, 8)}), $('#more').remove())"""
    frame = """<p>We use cookies.</p><button onclick='parent.postMessage(1, &quot;*&quot;)'>Reject all</button>"""
    wall = f'<div id="wall" style="position:fixed;inset:0"><iframe srcdoc="{frame}"></iframe></div>'
    return shop.page(f'{TITLE}{shop.grid(range(first, first + 4))}<button id="more">Load more</button>{wall}', script)


def path_of(name):
    """A folder of letters alone is a template of its own."""
    return f"/{name.replace('-', '')}/list.php"


def crawl_cases(serve, crawl, cases, helpers, **arguments):
    """Gives the crawl, and for each case its prices and its seed's record."""
    site = serve(helpers | {path_of(name): page for name, page in cases.items()})
    seeds = [{"url": site.url(path_of(name)), "case": name} for name in cases]
    crawled = crawl(seeds, settings={"EXTRACTOR_MAX_CONTEXTS": 3, "RETRY_TIMES": 0}, **arguments)
    prices = {n: sorted((i["name"], i["price"]) for i in crawled.items if i["_meta"]["case"] == n) for n in cases}
    return crawled, prices, {seed["case"]: crawled.seeds[seed["url"]] for seed in seeds}


def test_every_part_of_the_list_is_reached(serve, crawl):
    makers = {
        "get-select": (12, select_in_a_get_form),
        "post-select": (12, select_in_a_posted_form),
        "script-select": (12, select_with_a_script),
        "postback": (16, postback),
        "tabs": (16, tabs_with_more),
        "served-tab": (12, lambda first: served_tab(first, "/pane")),
        "frames": (12, nested_frames),
        "iframes": (12, nested_iframes),
        "side-by-side": (12, frames_side_by_side),
        "more-link": (12, lambda first: ignored_link(first, "Show more")),
        "next-link": (12, lambda first: ignored_link(first, "Next")),
        "consent": (12, behind_a_consent_frame),
    }
    firsts = {name: 100 * n for n, name in enumerate(makers)}
    first = firsts["served-tab"]
    pane = {"/pane": lambda asked: {"rows": json.loads(rows(first + 4 * asked.number("tab"), 4)), "total": 12}}
    crawled, prices, seeds = crawl_cases(serve, crawl, {n: make(firsts[n]) for n, (_, make) in makers.items()}, pane)
    assert prices == {n: shop.expected(range(firsts[n], firsts[n] + count)) for n, (count, _) in makers.items()}
    assert {name: seed["reason"] for name, seed in seeds.items() if seed["verdict"] != "complete"} == {}
    assert seeds["tabs"]["evidence"] == "every tab of the list was read to its end"
    assert {page["fetched_by"] for page in crawled.pages if path_of("get-select") in page["url"]} == {"http"}


def test_what_could_not_be_operated_is_named(serve, crawl):
    def scrolling(first, path):
        script = f"""let n = 0, busy; $('main').style.minHeight = '1500px';
        (onscroll = async () => {{
          if (busy || n > 4) return;
          busy = true; try {{ add((await get('{path}?page=' + ++n)).rows) }} catch {{}} busy = false;
        }})()"""
        return shop.app(script)

    def spoiled(first, answer):
        def batch(asked):
            number = asked.number("page")
            return answer if number == 2 else {"rows": json.loads(rows(first + 4 * number, 4 * (number < 5)))}

        return batch

    served = TITLE + shop.grid(range(4))
    cases = {
        "dead-button": (shop.page(served + "<button>Load more</button>", "void 0"), '"Load more" seems to lead'),
        "dead-tab": (shop.page(tab_bar("Tins", "Pots") + shop.grid(range(4, 8)), "void 0"), "did not open"),
        "failed-tab": (served_tab(100, "/busy"), "an error under status 200"),
        "short-tab": (served_tab(600, "/short"), "says that the list goes on"),
        "dead-frame": (nested_frames(200, "void 0"), "a frame should bring"),
        "postback": (postback(300, spoiled=2), "page 2 of the list"),
        "error": (scrolling(400, "/error"), "an error under status 200"),
        "skipped": (scrolling(500, "/skipped"), "failed with 500"),
    }
    helpers = {"/busy": {"error": "busy"}, "/error": spoiled(400, {"error": "busy"})}
    helpers["/short"] = lambda asked: {"rows": json.loads(rows(600 + 4 * asked.number("tab"), 4)), "total": 6}
    helpers["/skipped"] = spoiled(500, Reply(status=500))
    _, _, seeds = crawl_cases(serve, crawl, {name: page for name, (page, _) in cases.items()}, helpers)
    wrong = {n: seed for n, seed in seeds.items() if seed["verdict"] != "partial" or cases[n][1] not in seed["reason"]}
    assert wrong == {}


def test_cards_with_a_click_handler_lead_to_their_pages(serve, crawl):
    def handled(first, action):
        script = f"""const show = () => {{
          const linked = draw({rows(first, 4)});
          $('#wares').innerHTML = linked.replaceAll('<a href=', '<div data-to=').replaceAll('/a>', '/div>');
          for (const card of $('#wares').children)
            card.onclick = () => {{ const to = card.firstChild.dataset.to; {action} }};
        }}; (onpopstate = show)()"""
        return shop.app(script)

    cases = {
        "assigns": handled(0, "location.assign(to)"),
        "opens": handled(4, "setTimeout(() => open(to), 50)"),
        "routes": handled(8, "history.pushState({}, '', to); $('#wares').innerHTML = 'An item'"),
        "dialog": handled(12, "$('main').append(document.createElement('dialog'))"),
    }
    details = {"*": lambda asked: shop.detail(int(asked.path.rpartition("/")[2]))}
    crawled, _, seeds = crawl_cases(serve, crawl, cases, details, details="true")
    assert crawled.prices == shop.expected(range(16))
    assert {item["sku"] for item in crawled.items} == {None, *(f"LF-{number}" for number in range(12))}
    assert [seed["verdict"] for seed in seeds.values()] == ["complete"] * 3 + ["partial"]
