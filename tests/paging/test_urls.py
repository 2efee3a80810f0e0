import pytest

from extractor.dom.urls import canonical, same_site, site_of, template_of, without_tracking

SITE = "https://shop.example"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/p/tea-1", "/p/tea-1?utm_source=a&gclid=b&_pos=3#reviews"),
        ("/p/tea-1", "/p/tea-1;jsessionid=A1?PHPSESSID=x"),
        ("/p/tea-1", "/p/tea-1?ref=home_grid"),
        ("/p/tea", "/p/tea?ref=listing"),
        ("/list?page=2", "/list?page=2&sid=9f3c2a77b01e"),
        ("/list?a=1&b=2", "/list?b=2&a=1&"),
        ("/th%C3%A9/~a?q=a+b", "/thé/%7ea?q=a%20b"),
        ("/app#/p/1", "/app#/p/1?utm_medium=x"),
        ("/app", "/app#/"),
    ],
)
def test_urls_of_one_page(first, second):
    assert canonical(SITE + first) == canonical(SITE + second) == canonical(canonical(SITE + second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("/p/tea?variant=1", "/p/tea?variant=2"),
        ("/app#/page/1", "/app#/page/2"),
        ("/app#!a", "/app#!b"),
        ("/item.php?ref=AB12", "/item.php?ref=AB13"),
        ("/item?ref=green", "/item?ref=black"),
        ("/story?sid=1001", "/story?sid=1002"),
        ("/a%2Fb", "/a/b"),
    ],
)
def test_urls_of_different_pages(first, second):
    assert canonical(SITE + first) != canonical(SITE + second)


def test_case_and_default_port():
    assert canonical("HTTPS://Shop.Example:443") == canonical("https://shop.example:443/") == f"{SITE}/"


def test_without_tracking_changes_nothing_else():
    assert without_tracking(f"{SITE}/p?b=%7e&utm_id=1&a#top") == f"{SITE}/p?b=%7e&a#top"


def test_sites():
    assert site_of("https://user@WWW.Shop.example:443?x=/y") == "shop.example"
    assert site_of("http://127.0.0.1:8080/a") == "127.0.0.1:8080"
    assert same_site("http://www.bücher.example/", "https://xn--bcher-kva.example/a")
    assert not same_site(SITE, "https://shop.example.other.example/")


@pytest.mark.parametrize(
    "paths",
    [
        ("/shop", "/shop?page=2", "/shop/page/3/", "/shop?sort=price"),
        ("/p/green-tea-1001", "/p/pot"),
        ("/collections/tea/products/a", "/collections/pots/products/b-2"),
        ("/index.php?route=product&id=1", "/index.php?id=2&route=product&utm_source=x"),
        ("/list.php", "/list.php?start=24"),
    ],
)
def test_pages_of_one_template(paths):
    assert len({template_of(SITE + path) for path in paths}) == 1


def test_pages_of_different_templates():
    paths = [
        "/",
        "/shop",
        "/green-tea-1001",
        "/p/pot",
        "/c/tea",
        "/index.php?route=product",
        "/index.php?route=category",
    ]
    assert len({template_of(SITE + path) for path in paths}) == len(paths)
