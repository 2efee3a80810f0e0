import pytest

from extractor.dom import limits
from extractor.dom.document import Document
from extractor.dom.text import is_struck, text_of
from extractor.errors import PageRefused

URL = "https://shop.example/c/tea/list?page=1"


def text(body, content_type=""):
    return "".join(Document(body, URL, content_type=content_type).root.find("body").itertext())


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("Shift_JIS", "cp932", "緑茶 ①"),
        ("gb2312", "gbk", "绿茶 镕"),
        ("euc-kr", "cp949", "녹차 똠"),
        ("iso-8859-1", "cp1252", "Thé 5 €"),
        ("windows-1251", "cp1251", "Чай"),
        ("windows-1250", "cp1250", "Żółta"),
    ],
)
def test_labels_mean_what_browsers_take_them_for(label, codec, words):
    assert text(f'<meta charset="{label}"><p>{words}'.encode(codec)) == words
    assert text(f"<p>{words}".encode(codec), f"text/html; charset={label}") == words


def test_byte_order_mark_then_header_then_meta():
    html = '<meta charset="windows-1251"><p>Thé'
    assert text(html.encode("cp1252"), "text/html; charset=latin1") == "Thé"
    assert text(html.encode(), "text/html; charset=UTF-8") == "Thé"
    assert text(html.encode("utf-8-sig"), "text/html; charset=latin1") == "Thé"
    assert text(html.encode("utf-16"), "text/html; charset=utf-8") == "Thé"


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("utf-8", "Grüner Tee"),
        ("cp1252", "Grüner Tee für 5 € in großer Auswahl"),
        ("cp1251", "Зелёный чай высшего сорта с доставкой"),
        ("cp932", "おいしい緑茶をお届けします。送料は無料です。"),
        ("gbk", "我们提供优质的绿茶和红茶，全国免费送货。"),
        ("cp949", "맛있는 녹차를 무료로 배송해 드립니다."),
    ],
)
def test_an_unnamed_encoding_is_detected(codec, words):
    assert text(f"<p>{words}".encode(codec), "text/html; charset=nonsense") == words


def test_text_is_taken_as_it_is():
    assert text('<?xml version="1.0" encoding="iso-8859-1"?><meta charset="gbk"><body><p>Th\0é') == "Thé"


@pytest.mark.parametrize(
    "html",
    [
        "<body><p>a</p></body></html><p>b</p>",
        "<body><p>a</p></body>b</html>",
        "<body>a</body></html><html><body>b</body></html>",
        "<title>t</title><main>a</main><p>b</p>",
    ],
)
def test_all_content_ends_up_in_the_body(html):
    assert text(html) == "ab"


@pytest.mark.parametrize("html", ["", b"", " ", "<!-- -->", "\0"])
def test_empty_pages(html):
    assert Document(html, URL).root.tag == "html"


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ('<html lang="de_CH">', "de-ch"),
        ('<html xml:lang="fr">', "fr"),
        ('<meta http-equiv="Content-Language" content="nl, en">', "nl"),
        ('<html lang="{{ lang }}"><meta property="og:locale" content="pt_BR">', "pt-br"),
        ('<meta name="language" content="German">', ""),
    ],
)
def test_language(html, language):
    assert Document(html, URL).language == language


@pytest.mark.parametrize(
    ("href", "url"),
    [
        ("/p/1", "https://shop.example/p/1"),
        ("green", "https://shop.example/c/tea/green"),
        ("../../../x/./y/..", "https://shop.example/x/"),
        ("/a/%2e%2E/b", "https://shop.example/b"),
        ("?page=2", "https://shop.example/c/tea/list?page=2"),
        ("#/page/2", f"{URL}#/page/2"),
        ("//cdn.example", "https://cdn.example/"),
        (" \n/p/\tgreen tea ", "https://shop.example/p/green%20tea"),
        ("\\p\\1?a=\\", "https://shop.example/p/1?a=\\"),
        ("HTTP://Other.Example:80/A", "http://other.example/A"),
        ("https:green", "https://shop.example/c/tea/green"),
        ("/a//b", "https://shop.example/a//b"),
        *((bad, None) for bad in (None, "", " ", "javascript:go()", "java\nscript:go()", "mailto:a@b.example")),
        *((bad, None) for bad in ("ftp://a.example/", "http://", "http://[bad/", "http://a.example:99999/")),
    ],
)
def test_links_resolve_as_in_a_browser(href, url):
    assert Document("", URL).resolve(href) == url


def test_the_first_base_with_a_url_counts():
    document = Document('<base target="_top"><base href="/shop/"><base href="/other/">', URL)
    assert document.resolve("p/1") == "https://shop.example/shop/p/1"
    assert Document('<base href="javascript:x">', URL).resolve("p") == "https://shop.example/c/tea/p"


def test_a_query_is_sent_in_the_pages_encoding():
    document = Document(b"", URL, content_type="text/html; charset=windows-1251")
    assert document.resolve("/s?q=чай") == "https://shop.example/s?q=%F7%E0%E9"


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: "<div>" * (limits.MAX_DEPTH + 1), "deep"),
        (lambda: "<div>" * 5000, "deep"),
        (lambda: "<br>" * (limits.MAX_ELEMENTS + 1), "elements"),
        (lambda: "<p " + " ".join(f"a{n}=1" for n in range(20_000)) + ">", "attributes"),
        (lambda: "<p title='>' " + " ".join(f"a{n}=1" for n in range(90_000)) + ">", "attributes"),
        (lambda: b" " * (limits.MAX_PAGE_SIZE + 1), "larger"),
    ],
)
def test_a_page_past_a_limit_is_refused(make, reason):
    with pytest.raises(PageRefused, match=reason):
        _ = Document(make(), URL).root


def test_script_that_looks_like_a_crowded_tag_is_not_refused():
    assert text("<script>a<b " + "word " * 20_000 + "</script><p>whole") == "whole"


def test_a_page_at_the_depth_limit_is_whole():
    assert text("<div>" * (limits.MAX_DEPTH - 2) + "deep") == "deep"


def test_the_text_of_a_page_at_the_depth_limit_is_walked():
    document = Document("<div>" * (limits.MAX_DEPTH - 2) + "deep", URL)
    assert text_of(document.root, document) == "deep"


@pytest.mark.parametrize(
    ("css", "shown"),
    [
        (".a {display:none}", "two"),
        (".a {display:none} #b {display:block}", "one two"),
        (".a {display:none !important} #b {display:block}", "two"),
        ("#b.a {display:none}", "two"),
        ("div p {display:none} div > .a {display:block}", "one"),
    ],
)
def test_the_strongest_rule_decides_what_is_hidden(css, shown):
    document = Document(f"<style>{css}</style><div><p class=a id=b>one<p>two</div>", URL)
    assert text_of(document.root, document) == shown


def test_each_well_known_class_hides_or_strikes():
    hiding = "invisible d-none displaynone visible-xs lg:hidden sr-only screen-reader show-for-sr assistive clipped"
    for name in hiding.split():
        assert text_of(Document(f"<p><b class={name}>one</b>two", URL).root) == "two"
    for name in ("line-through", "strike", "crossed", "barré", "tachado", "durchgestrichen"):
        document = Document(f"<b class={name}>one</b>", URL)
        assert is_struck(document.root.find(".//b"), document)
