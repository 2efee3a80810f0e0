"""Which plain pages are worth a look in the browser."""

import pytest

from extractor.dom.document import Document
from extractor.extraction.hints import find_hints
from extractor.extraction.result import PageResult
from extractor.extractors.result import Reading, Record
from extractor.schemas import Product


@pytest.mark.parametrize(("first_page", "names"), [(True, ["thin"]), (False, [])])
def test_an_unsure_list_is_rendered_only_on_its_first_page(first_page, names):
    document = Document('<script src="/site.js"></script><p>Teapot £4</p>', "https://shop.example/tea")
    reading = Reading("listing", [Record({"name": "Teapot", "price": 4})], confident=False)
    assert [
        hint.name for hint in find_hints(PageResult(document, reading), Product, {}, first_page=first_page)
    ] == names
