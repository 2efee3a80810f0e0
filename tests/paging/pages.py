"""Small pages to put a pager, a button or a message in."""

from extractor.dom.document import Document

SITE = "https://shop.example"
NAMES = ["Sencha", "Assam", "Rooibos", "Oolong", "Darjeeling", "Matcha", "Earl Grey", "Jasmine"]
MENU = "".join(f'<li><a href="/c/{name}">{name.title()}</a></li>' for name in ("tea", "coffee", "pots", "gifts"))


def cards(count=6):
    return "".join(
        f'<li class="card"><a href="/p/tea-{100 + n}"><img src="/i/{n}.jpg" alt=""></a>'
        f'<h3><a href="/p/tea-{100 + n}">{NAMES[n % 8]} No. {n}</a></h3><span class="price">€{5 + n}.50</span></li>'
        for n in range(count)
    )


GRID = f'<ul class="grid">{cards()}</ul>'


def page(main, path="/c/tea", *, head="", lang="en", title="Leaf & Pot", after=""):
    html = (
        f'<!doctype html><html lang="{lang}"><head><title>{title}</title>{head}</head><body>'
        f'<header><a href="/">Leaf &amp; Pot</a><nav><ul>{MENU}</ul></nav></header><main>{main}</main>{after}'
        '<footer><a href="/about">About</a> <a href="/terms">Terms</a></footer></body></html>'
    )
    return Document(html, SITE + path)


def listing(below="", path="/c/tea", *, above="", **options):
    return page(f"<h1>Tea</h1>{above}{GRID}{below}", path, **options)
