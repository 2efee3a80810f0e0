"""Dialogs and pages that want an answer or a cookie before they show the list."""

import json

from tests.support import shop
from tests.support.site import Reply, redirect

COVER = 'style="position:fixed;inset:0;background:#eee"'
WRONG = "onclick=\"fetch('/wrong')\""


def behind(dialog, first):
    """The list is drawn once `go()` is called. The dialog stands in a shadow root, deep in the page."""
    rows = json.dumps([shop.record(number) for number in range(first, first + 4)])
    script = f"""window.go = () => {{ $('x-ask').remove(); add({rows}); }};
    $('x-ask').attachShadow({{mode: 'open'}}).innerHTML = {json.dumps(dialog)};"""
    return shop.app(script, below="<div><div><x-ask></x-ask></div></div>")


def test_consent_in_other_words_and_elements(serve, crawl):
    dialogs = [
        f"""<p>We use cookies.</p><button {WRONG}>Manage consent</button><button {WRONG}>Accept all</button>
        <button {WRONG}>Reject and subscribe</button><button onclick="go()">Reject everything optional</button>""",
        '<p>Käytämme evästeitä.</p><p onmouseup="go()"><span style="cursor:pointer">Hylkää kaikki</span></p>',
        f'<p>本网站使用 Cookie。</p><button {WRONG}>同意设置</button><button onclick="go()">接受并继续</button>',
    ]
    site = serve({f"/{name}.php": behind(f"<div {COVER}>{dialogs[n]}</div>", 4 * n) for n, name in enumerate("abc")})
    assert crawl([site.url(path) for path in site.pages]).prices == shop.expected(range(12))
    assert not site.asked("/wrong")


def test_a_dialog_that_is_not_answered_is_neither_an_empty_list_nor_its_end(serve, crawl):
    question = f'<div role="dialog" {COVER}>Are you of age? <button onclick="go()">Yes</button></div>'
    site = serve({"/wine.php": behind(question, 0), "/none.php": shop.app("add([])")})
    site.pages["/gin.php"] = shop.app(f"add({json.dumps([*map(shop.record, range(12))])})", below=question)
    crawled = crawl([site.url(path) for path in site.pages])
    assert [crawled.outcomes[site.url(path)] for path in site.pages] == ["blocked", "empty", "extracted"]
    assert crawled.verdicts == ["blocked", "partial", "partial"]
    assert "dialog that was not answered" in crawled.seeds[site.url("/gin.php")]["reason"]


def test_a_consent_form_before_the_site_is_answered_once(serve, crawl):
    form = """<h1>Before you go on</h1><p>We use cookies.</p><form method="post">
    <button name="say" value="yes">Accept all</button><button name="say" value="no">Reject all</button></form>"""
    answered = redirect("/teas", **{"Set-Cookie": "asked=1; Path=/"})
    site = serve(
        {
            "/teas": lambda asked: shop.listing(20)(asked) if "asked" in asked.cookies else redirect("/ask"),
            "/ask": lambda asked: answered if asked.method == "POST" else shop.page(form),
        }
    )
    assert crawl([site.url("/teas")], render="never").verdicts == ["blocked"]
    crawled = crawl([site.url("/teas")])
    assert crawled.prices == shop.expected(range(20))
    assert [page["fetched_by"] for page in crawled.pages] == ["browser", "http", "http"]
    assert [asked.body for asked in site.log if asked.method == "POST"] == [b"say=no"]


def test_a_linked_script_may_set_the_cookie_but_a_plain_refusal_is_not_rendered(serve, crawl):
    script = '<script src="/pass.js"></script>'
    gate = Reply(f"<body><noscript>Turn on JavaScript.</noscript>{script}", 403)
    site = serve(
        {
            "/teas.php": lambda asked: shop.listing(5)(asked) if "pass" in asked.cookies else gate,
            "/staff.php": Reply(f"<body>Staff only.{script}", 403),
            "/pass.js": Reply("document.cookie = 'pass=1'; location.reload()", type="text/javascript"),
        }
    )
    crawled = crawl([site.url("/teas.php"), site.url("/staff.php")])
    assert crawled.prices == shop.expected(range(5))
    assert "/staff.php" not in site.rendered


def test_a_newsletter_dialog_that_locks_the_list_is_closed(serve, crawl):
    rows = json.dumps([shop.record(number) for number in range(8)])
    script = f"const all = {rows}; ($('button').onclick = () => add(all.splice(0, 4)))(); $('button').inert = true"
    dialog = f"""<div role="dialog" {COVER}><input type="email"><button {WRONG}>Join</button>
    <button aria-label="Fermer" onclick="this.parentNode.remove(); $('button').inert = false"></button></div>"""
    site = serve({"/": shop.app(script, below="<button>Load more</button>" + dialog)})
    assert crawl([site.url()]).prices == shop.expected(range(8))
    assert not site.asked("/wrong")
