"""Another process reads the middle pages of a list as the crawl's own does."""

import pytest

from extractor import Product
from extractor.chain import workers
from extractor.dom.document import Document
from extractor.extraction.middle_pages import read_middle_page
from extractor.pagination import find_paging
from tests.chain.rig import Rig
from tests.support import shop


def page(number, before="", link='<a rel="next" href="/tea?page={}">Next</a>'):
    cards = shop.grid(shop.on_page(number, 8, 10**6))
    html = shop.page(f"<h1>Tea things</h1>{before}{cards}{link.format(number + 1)}")
    return Document(html, f"https://tea.example/tea?page={number}")


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Rig(tmp_path_factory.mktemp("state"), Product, read_processes=1) as rig:
        patch.setattr(workers, "_BUSY_SECONDS", 0)
        patch.setattr(workers, "_BUSY_SHARE", -1)
        for _ in range(20_000):
            if elsewhere(rig, page(2)):
                break
            rig.read(page(2))
        yield rig


def elsewhere(rig, document):
    return rig.run(rig.chain.read_list_elsewhere(read_middle_page, document))


def test_a_middle_page_gives_the_same_records_and_link_without_being_parsed_here(rig):
    rig.read(page(3))
    document = page(4)
    result = (elsewhere(rig, document) or (rig.read(page(3)) and elsewhere(rig, document))).result(document)
    own = rig.read(fresh := page(4))
    assert [one.values for one in result.reading.records] == [one.values for one in own.records]
    assert result.next_url == find_paging(fresh, own).next_url == "https://tea.example/tea?page=5"
    assert not document.is_parsed


@pytest.mark.parametrize(
    "document",
    [page(5, link=""), page(5, before="<p class='notice'>Closed</p>"), Document("<h1>Access denied</h1>", page(5).url)],
    ids=["the last", "a new block", "a denial"],
)
def test_any_other_page_is_left_to_the_crawls_own_process(rig, document):
    assert elsewhere(rig, document) is None


def test_each_hundredth_page_is_still_compared_here(rig):
    before = rig.stats["rules/compared"]
    for number in range(2, 102):
        assert elsewhere(rig, page(number)) or rig.read(page(number))
    assert rig.stats["rules/compared"] == before + 1
