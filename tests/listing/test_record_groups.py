"""Repeated records of any kind."""

import pytest

from extractor.dom.document import Document
from extractor.dom.text import text_of
from extractor.records import find_record_groups
from tests.listing.kit import SITE, in_rows, page

EVENT = "<h3><a href='/e/{n}'>Evening {n}</a></h3><p>Hall {n}</p><p>Talks and music until late</p>"
LAYOUTS = {
    "cards": (f"<article>{EVENT}</article>", "<div>{}</div>"),
    "runs": (EVENT, "<div><p>This month:</p>{}</div>"),
    "runs in main": (EVENT + "<hr>", "{}"),
    "terms": ("<dt>Evening {n}</dt><dd>Hall {n}</dd>", "<dl>{}</dl>"),
    "rows": ("<tr><td>Evening {n}<td>Hall {n}<td>19:00</tr>", "<table><tr><th>What<th>Where<th>When</tr>{}</table>"),
    "pairs of rows": ("<tr class=a><td>Evening {n}<td>19:00</tr><tr class=b><td>Hall {n}</tr>", "<table>{}</table>"),
    "paragraphs": ("<p><b>Evening {n}</b><br>Hall {n}</p>", "<div>{}</div>"),
    "lines": ("<li>Evening {n}, Hall {n}</li>", "<ul>{}</ul>"),
    "lists inside": (f"<div>{EVENT}<ul><li>Music<li>Food<li>Talks<li>Games</ul></div>", "<div>{}</div>"),
}


def best(main):
    groups = find_record_groups(Document(page(main), SITE))
    return [" ".join(text_of(node) for node in record) for record in groups[0]]


def assert_events(records, count):
    assert len(records) == count
    for n, text in enumerate(records):
        assert text.startswith(f"Evening {n}")
        assert f"Hall {n}" in text


@pytest.mark.parametrize("count", [2, 3, 7])
@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(name, count):
    record, frame = LAYOUTS[name]
    assert_events(best(frame.format("".join(record.format(n=n) for n in range(count)))), count)


@pytest.mark.parametrize("row", ["<div class=row>{}</div>", "<section><h2>May</h2><div>{}</div></section>"])
def test_records_over_several_parents(row):
    assert_events(best(in_rows([f"<article>{EVENT.format(n=n)}</article>" for n in range(7)], 3, row)), 7)


def test_the_main_content_comes_before_a_longer_list_beside_it():
    events = [f"<article>{EVENT.format(n=n)}</article>" for n in range(20)]
    assert_events(best(f"<aside>{''.join(events[3:])}</aside><div>{''.join(events[:3])}</div>"), 3)


def test_a_page_with_nothing_repeated():
    assert find_record_groups(Document("<h1>Closed</h1><p>Back in May.</p>", SITE)) == []
