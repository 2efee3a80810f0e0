import pytest

from extractor.extractors.result import Reading
from extractor.pagination import find_paging
from extractor.records import read_listing
from tests.paging.pages import SITE, listing, page


def next_path(below, path="/c/tea", **options):
    url = find_paging(listing(below, path, **options)).next_url
    return url and url.removeprefix(SITE)


@pytest.mark.parametrize(
    "label",
    [
        *("Next", "Next page »", "Older posts", "« Older entries", "Next 20", "Weiter", "Nächste Seite", "Suivant ›"),
        *("Page suivante", "Siguiente", "Avanti", "Próxima", "Volgende", "Następna", "Další", "Nästa", "Seuraava"),
        *(
            "Следующая",
            "Далее →",
            "Επόμενη",
            "Sonraki",
            "İleri",
            "次へ",
            "次の20件",
            "下一页",
            "下一頁",
            "다음",
            "›",
            "»",
            "→",
        ),
        *("Load more", "Mehr anzeigen", "Voir plus de produits", "もっと見る", "Articles plus anciens", "ＮＥＸＴ"),
        *('<img src="/a.gif" alt="Next">', '<i class="fa fa-chevron-right"></i>', '<img src="/img/btn_next.gif">'),
        *('<svg><use href="#icon-arrow-right"></use></svg>', '<span class="sr-only">Next</span><svg></svg>'),
        '<i class="material-icons">chevron_right</i>',
    ],
)
def test_labels_in_many_languages_and_as_icons(label):
    found = find_paging(listing(f'<a href="?page=2">{label}</a>'))
    assert (found.next_url, found.confident, found.has_pager) == (f"{SITE}/c/tea?page=2", True, True)


@pytest.mark.parametrize(
    "attribute", ['rel="next"', 'class="pager__nextLink"', 'aria-label="Go to next page"', 'title="Weiter"']
)
def test_attributes_name_a_link_without_text(attribute):
    assert next_path(f'<a href="/c/tea/page/2" {attribute}></a>') == "/c/tea/page/2"


def test_rel_next_in_the_head():
    assert next_path("", head='<link rel="next" href="/c/tea?page=2">') == "/c/tea?page=2"


@pytest.mark.parametrize(
    ("here", "there"),
    [
        ("/c/tea?start=24", "/c/tea?start=48"),
        ("/c/tea/page/2/", "/c/tea/page/3/"),
        ("/c/tea.html", "/c/tea-p2.html"),
        ("/c/tea/index.html", "/c/tea/index_2.html"),
        ("/c/tea/2", "/c/tea/3"),
        ("/c/tea?after=abc", "/c/tea?after=xyz"),
        ("/c/tea?k=Zm9v", "/c/tea?k=YmFy"),
        ("/c/tea?sort=price", "/c/tea?sort=price&page=2"),
        ("/c/tea", "/c/tea?page=1"),
        ("/c/tea?PAGEN_1=2", "/c/tea?PAGEN_1=3"),
        ("/app#/page/2", "/app#/page/3"),
        ("/app", "/app#!/list?page=2"),
        ("/app", "/app#page=2"),
    ],
)
def test_shapes_of_urls(here, there):
    assert next_path(f'<a href="{there}">Next</a>', here) == there


def numbers(current, last, href="?page={}", mark="<span>{}</span>"):
    return " ".join(
        mark.format(n) if n == current else f'<a href="{href.format(n)}">{n}</a>' for n in range(1, last + 1)
    )


@pytest.mark.parametrize(
    "mark",
    [
        "<span>{}</span>",
        "[{}]",
        '<a href="#" class="is-active">{}</a>',
        '<a aria-current="page" href="?page=3">{0}</a>',
    ],
)
def test_the_number_after_the_current_one(mark):
    assert next_path(f"<div>{numbers(3, 6, mark=mark)}</div>", "/c/tea?page=3") == "/c/tea?page=4"


def test_numbers_whose_urls_say_nothing():
    assert next_path(f'<div class="pagination">{numbers(2, 4, "/l/x{}q")}</div>', "/l/b") == "/l/x3q"


def test_numbers_that_are_all_links():
    assert next_path(f"<p>{numbers(0, 5)}</p>", "/c/tea?page=2") == "/c/tea?page=3"
    assert next_path(f"<p>{numbers(0, 5)}</p>") == "/c/tea?page=2"


def test_ranges_of_rows_as_numbers():
    row = '<p><a href="?o=0">1-20</a> <b>21-40</b> <a href="?o=40">41-60</a> <a href="?o=60">61-80</a></p>'
    assert next_path(row, "/c/tea?o=20") == "/c/tea?o=40"


def test_a_select_of_pages():
    options = "".join(f'<option value="/c/tea?page={n}" {"selected" * (n == 2)}>{n}</option>' for n in (1, 2, 3))
    assert next_path(f"<select>{options}</select>", "/c/tea?page=2") == "/c/tea?page=3"


def test_an_arrow_that_jumps_loses_to_the_next_number():
    assert next_path(f'<div class="pager">{numbers(1, 3)} <a href="?page=40">»</a></div>') == "/c/tea?page=2"
    assert next_path(f'<div class="pager">{numbers(1, 10)} <a href="?page=11">Next 10</a></div>') == "/c/tea?page=2"


def test_the_last_page_has_a_pager_and_no_next():
    below = f'<div class="pager"><a href="?page=2">Previous</a> {numbers(3, 3)} <span>Next</span></div>'
    found = find_paging(listing(below, "/c/tea?page=3", head='<link rel="next" href="?page=4">'))
    assert (found.next_url, found.control, found.has_pager, found.is_first) == (None, None, True, False)


@pytest.mark.parametrize(
    "below",
    [
        '<a href="?sort=price">Price →</a> <a href="?sort=new">›</a>',
        '<a href="?colour=red" class="more">More colours</a>',
        f"<div>Size {numbers(0, 5, '?size={}')}</div>",
        f"<div>{numbers(1, 5, '?rating={}')}</div>",
        '<div>Show <b>24</b> <a href="?limit=48">48</a> <a href="?limit=96">96</a></div>',
        f'<table class="calendar"><tr><td>{numbers(1, 7, "/2025/03/{}")}</td></tr></table>',
        '<div class="carousel"><a href="?slide=2" class="next">Next</a></div>',
        '<a href="/p/tea-200" rel="next">Next product</a>',
        '<a href="/blog/steeping" rel="next">How long to steep green tea</a>',
        '<a href="/news/42">Nächster Artikel</a> <a href="/news/43">次の記事</a>',
        '<a href="/delivery">Next day delivery</a>',
        '<a href="https://other.example/c/tea?page=2">Next</a>',
        '<ul class="pagination"><li class="disabled"><a href="?page=2">Next</a></li></ul>',
        '<a href="?page=2" aria-disabled="true">Next</a>',
        '<a href="/c/tea#top" class="next">Next</a>',
        '<a href="?page=9">Last »</a>',
        '<a href="/c/coffee">See more</a>',
    ],
)
def test_links_that_are_not_the_next_page(below):
    assert next_path(below) is None


def test_the_small_pagers_of_forum_threads_are_not_the_forums():
    rows = "".join(
        f'<p><a href="/t/{n}">Thread</a> <span class="pagination">{numbers(0, 3, f"/t/{n}?page={{}}")}</span></p>'
        for n in (71, 72)
    )
    assert find_paging(page(rows, "/forum")).next_url is None


def test_a_bare_next_is_a_candidate_until_the_page_is_known_to_be_a_list():
    document = listing('<a href="/browse/kq">Next</a>')
    doubtful = find_paging(document)
    assert (doubtful.next_url, doubtful.confident) == (None, False)
    assert [(link.url, link.text) for link in doubtful.candidates] == [(f"{SITE}/browse/kq", "Next")]
    assert find_paging(document, Reading("listing")).next_url == f"{SITE}/browse/kq"
    assert find_paging(document, Reading("detail")).confident


def test_an_unknown_label_is_followed_by_its_url_but_not_as_confident():
    found = find_paging(listing('<a href="?page=2&sort=new">Fresh</a> <a href="?page=2">Ymlaen</a>'))
    assert (found.next_url, found.confident) == (f"{SITE}/c/tea?page=2", False)


@pytest.mark.parametrize("label", ["Next page", "Last page", "Previous entries"])
def test_a_link_to_the_following_page_is_followed_whatever_its_label(label):
    link = f'<a href="?page=%d" aria-label="{label}">Ymlaen</a>'
    assert next_path(link % 2) == next_path(f'<a href="?page=2">{label}</a>') == "/c/tea?page=2"
    assert next_path(link % 1, "/c/tea?page=2") is None


def test_the_last_page_of_many_is_not_the_next():
    assert next_path('<a href="?page=9">Last page</a>') is None


def test_bare_numbers_of_an_unknown_parameter_page_the_list_only_from_below_it():
    row = "<p>" + " ".join(f'<a href="/c/tea?s={n}">{n}</a>' for n in (1, 2, 3)) + "</p>"
    below, above = listing(row), listing(above=row)
    assert find_paging(below, read_listing(below)).next_url == f"{SITE}/c/tea?s=2"
    assert find_paging(above, read_listing(above)).next_url is None


def test_a_class_that_denies_being_current():
    row = "".join(f'<a href="/l/x{n}q" class="pager-{"not-" * (n != 2)}selected">{n}</a>' for n in (1, 2, 3))
    assert next_path(f"<p>{row}</p>", "/l/b") == "/l/x3q"


def test_at_most_twelve_candidates():
    found = find_paging(listing("".join(f'<a href="/browse/{"k" * n}">Next</a>' for n in range(1, 30))))
    assert len(found.candidates) == 12


def test_the_pages_of_an_items_reviews_are_not_a_next_page():
    document = page(f'<h1>Sencha</h1><div id="reviews"><div class="pager">{numbers(1, 3)}</div></div>', "/p/sencha")
    assert find_paging(document, Reading("detail")).next_url is None


def test_base_and_anchor():
    assert (
        next_path('<a href="list?page=2#grid">Next</a>', "/shop/list", head='<base href="/shop/">')
        == "/shop/list?page=2"
    )


@pytest.mark.parametrize(
    ("path", "below", "is_first"),
    [
        ("/c/tea", "", True),
        ("/c/tea?page=1", f"<p>{numbers(1, 3)}</p>", True),
        ("/c/tea?page=2", "", False),
        ("/c/tea?offset=24", "", False),
        ("/c/tea", f"<p>{numbers(2, 3)}</p>", False),
        ("/c/tea", "<p><button>Previous</button> Page 2 of 5 <button>Next</button></p>", False),
        ("/c/tea?page=1", '<a href="?page=0">Previous</a>', False),
    ],
)
def test_is_first(path, below, is_first):
    assert find_paging(listing(below, path)).is_first is is_first
