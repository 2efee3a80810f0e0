import json
import random

import pytest

from extractor import Article, JobPosting, Product, read_page
from extractor.dom.document import Document
from extractor.extractors.page import read
from extractor.navigation import urls
from extractor.navigation.breadcrumbs import category_path
from extractor.navigation.links import site_links, topic_of
from extractor.navigation.pages import broad_lists, is_under, may_draw_menu, survey_page

SITE = "https://shop.example"
MENU = (
    '<header><nav><ul><li><a href="/tea/">Tea</a><ul><li><a href="/12-green">Green</a></li></ul></li>'
    '<li><a href="/pots/">Pots</a></li><li><a href="/cups/">Cups</a></li></ul></nav></header>'
)


def anchors(*links):
    return " ".join(f'<a href="{href}">{text}</a>' for href, text in links)


def cards(count=6):
    card = (
        '<li class="product"><a href="/p/tea-{0}"><img src="/{0}.jpg"><h3>Sencha no. {0}</h3></a><b>€1{0}.50</b></li>'
    )
    return f'<ul class="products">{"".join(map(card.format, range(count)))}</ul>'


def tiles(*names, folder="/tea/", extra=""):
    tile = '<li><a href="{0}{1}/"><img src="/{1}.jpg"><h3>{1} teas</h3></a>{2}</li>'
    return f"<ul>{''.join(tile.format(folder, name, extra) for name in names)}</ul>"


def page(main, path="/tea/", menu=MENU, lang="en"):
    return Document(f'<html lang="{lang}"><body>{menu}<main>{main}</main></body></html>', SITE + path)


def links_of(document, schema=Product):
    found = site_links(document, read(document, schema), topic_of(schema))
    return {link.url.removeprefix(SITE): link for link in found}


def survey(document, **options):
    return survey_page(document, read(document, Product), is_home=urls.is_home(document.url), **options)


def test_read_page_gives_the_categories_and_nothing_else():
    others = anchors(("/cart", "Cart (0)"), ("/about-us", "Who we are"), ("/fr/tea/", "FR"), ("?currency=USD", "$"))
    html = page(f"<h1>Tea</h1>{tiles('black', 'white')}{cards()}", menu=MENU.replace("</nav>", f"{others}</nav>")).html
    found = read_page(html, f"{SITE}/tea/").category_urls
    assert found == [SITE + path for path in ("/12-green", "/pots/", "/cups/", "/tea/black/", "/tea/white/")]


@pytest.mark.parametrize(
    "href",
    [
        *("/cart?add=7", "/de/warenkorb", "/shop/basket/", "/account/logout", "/abmelden", "/wishlist/add/7"),
        *("/?add-to-cart=7", "/index.php?route=checkout/cart/add&product_id=7", "/shopping_cart.php"),
        *("/index.php?cPath=3&action=add", "/catalog/product_compare/add/product/7/", "/panier", "/c/tea/add"),
    ],
)
def test_urls_that_act(href):
    assert urls.acts(SITE + href)


@pytest.mark.parametrize(
    "href",
    ["/baskets/", "/c/basket", "/golf-cart-parts", "/bags", "/products/cart", "/index.php?route=product/category"],
)
def test_categories_that_only_sound_so(href):
    assert not urls.acts(SITE + href)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ('<a href="/x/7">In den Warenkorb</a>', "action"),
        ('<a href="/x/7" data-method="delete">Bye</a>', "action"),
        ('<a href="/x/7" class="btn add-to-wishlist"></a>', "action"),
        ('<a href="/de/tea/">Tee</a>', "language"),
        ('<a href="/en-gb/">UK</a>', "language"),
        ('<a href="/tee/" hreflang="de">Tee</a>', "language"),
        ('<a href="?sprache=de">Tee</a>', "language"),
        ('<a href="?geld=CHF">Franken</a>', "currency"),
        ('<a href="/currency/usd">Dollars</a>', "currency"),
        ('<a href="?sort=price">Cheapest</a>', "filter"),
        ('<a href="/tea/f/organic">Organic</a>', "filter"),
        ('<a href="/tea/organic" rel="nofollow">Organic</a>', "filter"),
        ('<a href="/events/2026-05">May</a>', "calendar"),
        ('<a href="/blog/">Stories</a>', "blog"),
        ('<a href="/tag/green">green</a>', "tag"),
        ('<a href="/find?q=sencha">sencha</a>', "search"),
        ('<a href="/pages/impressum">Firma</a>', "information"),
        ('<a href="/prices.pdf">Prices</a>', "file"),
        ('<a href="/tv/sets">Sets</a>', ""),
        ('<a href="/collections/delivery">Delivery</a>', ""),
    ],
)
def test_why_a_link_is_left_out(link, reason):
    found = list(links_of(page(f"<h1>Tea</h1><p>{link}</p>{cards()}")).values())
    assert [one.left_out for one in found[3:]] == [reason]


def test_a_link_among_those_of_the_account_acts_whatever_it_is_called():
    bar = f"<div>{anchors(('/cart', 'Cart'), ('/login', 'Log in'), ('/x', 'Kirjaudu ulos'))}</div>"
    assert links_of(page("", menu=MENU.replace("<nav>", f"{bar}<nav>")))["/x"].left_out == "action"


def test_a_site_whose_links_are_all_under_its_language_keeps_them():
    menu = f"<nav>{anchors(('/en/tea', 'Tea'), ('/en/pots', 'Pots'), ('/de/tee', 'Tee'))}</nav>"
    assert {url: one.left_out for url, one in links_of(page("", "/", menu)).items()} == {
        "/en/tea": "",
        "/en/pots": "",
        "/de/tee": "language",
    }


def test_filters_of_unknown_names_share_a_pattern_and_are_not_categories():
    filters = anchors(("?marke=A", "A"), ("?marke=B", "B"), ("bio/", "Bio"), ("lose/", "Lose"))
    for path in ("/tea/", "/tea/green/"):
        found = list(links_of(page(f"<h1>Tea</h1><nav>{filters}</nav>{cards()}", path, menu="")).values())
        assert [(one.pattern, one.is_category) for one in found] == [(".?marke", False)] * 2 + [("./*", False)] * 2


@pytest.mark.parametrize("folder", ["/tea/", "/"])
@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ("<h3>Shop by category</h3><ul><li>{}</li></ul>", ("", True)),
        ("<dl><dt>Unterkategorien</dt><dd><ol><li>Tea</li><li>{}</li></ol></dd></dl>", ("", True)),
        ("<div class='filters'><h3>Catégories</h3><ul><li>{}</li></ul></div>", (" (category)", False)),
        ("<h3>Categories</h3><ul><li><input type='checkbox'>{}</li></ul>", (" (checkbox)", False)),
        ("<h3>Categories</h3><div><h4>Farbe</h4><ul><li>{}</li></ul></div>", (" (color)", False)),
        ("<h3>Categories</h3><div><h4>Harvest</h4><ul><li>{}</li></ul></div>", ("", False)),
        ("<h3>Categories</h3><p><a href='/pots/'>Pots</a></p><ul><li>{}</li></ul>", ("", False)),
    ],
)
def test_its_box_tells_a_category_from_a_filter_of_the_same_shape(box, expected, folder):
    aside = box.format(anchors((f"{folder}first-flush", "First flush")))
    link = links_of(page(f"<h1>Tea</h1><aside>{aside}</aside>{cards()}"))[f"{folder}first-flush"]
    assert (link.pattern.removeprefix(".").removeprefix("/*"), link.is_category) == expected


def test_categories_that_are_chosen_by_a_query_must_prove_themselves():
    aside = f"<aside><h3>Categories</h3><p>{anchors(('?kind=7', 'Green'))}</p></aside>"
    link = links_of(page(f"<h1>Tea</h1>{aside}{cards()}"))["/tea/?kind=7"]
    assert (link.pattern, link.is_category) == (".?kind (category)", False)


def test_a_list_and_a_link_at_the_greatest_depth():
    inner = f"{cards()}<a href='/deep'>Deep</a>"
    assert "/deep" in links_of(page(f"<h1>Tea</h1>{'<div>' * 500}{inner}{'</div>' * 500}"))


def test_an_image_map_in_the_menu_may_lead_to_the_page_itself():
    menu = MENU.replace("<ul>", '<ul><li><map><area href="/tea/"></map></li>', 1)
    assert "/pots/" in links_of(page(cards(), menu=menu))


def test_children_by_the_menu_the_path_and_the_query():
    assert [url for url, one in links_of(page(cards())).items() if one.is_child] == ["/12-green"]
    assert urls.is_below(f"{SITE}/c/camping/tents_5/", f"{SITE}/c/camping_4/")
    assert urls.is_below(f"{SITE}/men/tops.html", f"{SITE}/men.html")
    assert urls.is_below(f"{SITE}/index.php?cPath=1_4", f"{SITE}/index.php?cPath=1")
    assert not urls.is_below(f"{SITE}/index.php?cPath=14", f"{SITE}/index.php?cPath=1")
    assert not urls.is_below(f"{SITE}/teapots/", f"{SITE}/tea")


def test_a_menu_in_the_data_of_a_script_and_in_a_select():
    data = json.dumps(
        {"props": {"mainMenu": [{"title": "Tea", "url": "/tea", "items": [{"name": "A", "href": "/a"}]}]}}
    )
    assert list(links_of(page(f'<script type="application/json" id="d">{data}</script>', "/", ""))) == ["/tea", "/a"]
    menu = '<nav><select><option value="">Go to</option><option value="/pots">Pots</option></select></nav>'
    assert links_of(page("", "/", menu))["/pots"].is_category


def test_each_topic_has_its_own_parts_of_a_site():
    menu = f"<nav>{anchors(('/blog', 'Blog'), ('https://jobs.example/acme', 'Careers'), ('/careers', 'Team'))}</nav>"
    document = page("", "/", menu)
    assert [url for url, one in links_of(document, Article).items() if not one.left_out] == ["/blog"]
    entrances = [url for url, one in links_of(document, JobPosting).items() if one.is_entrance and not one.left_out]
    assert entrances == ["https://jobs.example/acme", "/careers"]


@pytest.mark.parametrize(
    ("main", "path", "role"),
    [
        (cards(4), "/", "home"),
        ("", "/de/index.html", "home"),
        (cards(), "/?s=tea", "list"),
        (cards(), "/tea/", "list"),
        (f"<h1>Tea</h1>{tiles('black', 'white')}{cards(20)}", "/tea/", "list"),
        (f"<h1>Tea</h1>{tiles('black', 'white')}", "/tea/", "hub"),
        ("<h1>Tea</h1><p>The menu has what is under it.</p>", "/tea/", "hub"),
        ("<h1>Back soon</h1>", "/tea/", "other"),
        (f'<h1>Tea</h1>{tiles("black", "white")}<div class="featured">{cards(4)}</div>', "/tea/", "hub"),
        (f"<h1>Tea</h1><p>{anchors(('/tea/black', 'Black'), ('/tea/white', 'White'))}</p>", "/tea/", "hub"),
        ("<h1>Back soon</h1>", "/tea/", "other"),
    ],
)
def test_what_a_page_is(main, path, role):
    assert survey(page(main, path)).role == role


def test_broad_lists_are_parents_and_those_across_the_shop():
    entries = {"/c/camping_4/": "Camping", "/c/camping/tents_5/": "Tents", "/all/": "Shop all", "/n/": "New arrivals"}
    found = survey(page("", "/", menu=f"<nav>{anchors(*entries.items(), ('/c/maps_6/', 'Maps'))}</nav>"))
    assert broad_lists(found.categories) == {SITE + path for path in ("/c/camping_4/", "/all/", "/n/")}


def test_tiles_with_a_starting_price_are_not_items():
    names = ("black", "white", "oolong", "herbal")
    menu = f"<nav>{anchors(*((f'/tea/{name}/', name) for name in names))}</nav>"
    found = survey(page("<h1>Tea</h1>" + tiles(*names, extra='<p class="price">from €4.50</p>'), menu=menu))
    assert (found.role, found.is_list, len(found.categories)) == ("hub", False, 4)


def test_a_menu_that_a_script_may_draw():
    def may_draw(menu, script="<script src='/app.js'></script>"):
        document = page(script, "/", menu)
        return may_draw_menu(document, survey(document))

    assert not may_draw(MENU)
    assert may_draw(MENU + '<div id="mega-menu"></div>')
    assert may_draw('<nav><a href="/journal">Journal</a></nav>')
    assert not may_draw("<nav></nav>", script="")


def trail(*steps):
    elements = [{"@type": "ListItem", "position": n, "name": name, "item": url} for n, (url, name) in enumerate(steps)]
    data = {"@context": "https://schema.org", "@type": "BreadcrumbList", "itemListElement": elements[::-1]}
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


STEPS = (("/", "Larkspur"), ("/c/", "Clothing"), ("/c/s/", "Shirts"))


@pytest.mark.parametrize(
    "html",
    [
        trail(*STEPS, ("/p/1", "Oxford")),
        trail(*STEPS),
        trail(STEPS[0], ("/shop/", "Shop"), *STEPS[1:], ("/p/1?x=1", "Oxford shirt")),
        f'<ol class="breadcrumb">{"".join(f"<li>{anchors(step)}</li><li>›</li>" for step in STEPS)}<li>Oxf…</li></ol>',
        f'<div id="breadcrumbs">You are here: {anchors(*STEPS).replace("> <", "> » <")} » Oxford shirt</div>',
        f'<nav aria-label="Fil d\'Ariane"><a href="/"><i class="icon"></i></a>{anchors(*STEPS[1:])}</nav>',
    ],
)
def test_the_category_is_the_trail_without_its_ends(html):
    document = page(html, "/p/1")
    assert category_path(document, "Oxford shirt") == "Clothing > Shirts"
    assert (is_under(document, f"{SITE}/c/"), is_under(document, f"{SITE}/tea/")) == (True, False)


def test_a_trail_that_leads_to_neighbours_is_no_category():
    assert category_path(page(f'<p class="breadcrumb">{anchors(("/p/0", "Previous"), ("/p/2", "Next"))}</p>')) is None


def test_an_item_keeps_its_name_in_every_category():
    assert urls.item_name(f"{SITE}/collections/a/products/tea") == urls.item_name(f"{SITE}/products/tea")
    assert urls.item_name(f"{SITE}/i.php?cPath=3&id=7")[0] == urls.item_name(f"{SITE}/i.php?id=7&cPath=4")[0]
    assert urls.item_name(f"{SITE}/i.php?id=7")[0] != urls.item_name(f"{SITE}/i.php?id=8")[0]
    assert not urls.item_name(f"{SITE}/men/basic-tee")[1]


def test_any_link_can_be_judged():
    rng = random.Random(15)
    parts = [
        "/",
        "//",
        "?",
        "#",
        "&",
        "=",
        "%",
        "%zz",
        "..",
        "c",
        "de",
        "2026-01",
        "cart",
        "é",
        "[",
        " ",
        "page/2",
        "!",
    ]
    hrefs = ["".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(600)]
    for path in ("/", "/tea/?c=1", "/#/shop"):
        found = links_of(page(anchors(*((href, "x") for href in hrefs)), path))
        assert len(found) > 100
        assert all(link.url.startswith(SITE) for link in found.values())
