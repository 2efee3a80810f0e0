"""The boxes of links beside a list. A subcategory's URL may look just like a filter's, but its box tells them apart."""

from __future__ import annotations

from itertools import islice

from extractor.dom.document import Node
from extractor.dom.text import text_of
from extractor.dom.tree import holds, is_larger, lineage
from extractor.locales.listings import FIELD_LABELS
from extractor.locales.lists import phrases, table_of
from extractor.locales.variants import LABELS
from extractor.values.phrases import Phrases

CATEGORY = "category"

_MAX_TITLE, _TITLE_SIZE = 40, 6
_MAX_BOXES = 5
_FACETS = Phrases(table_of("labels.any") | {name: FIELD_LABELS[name] for name in ("brand", "price", "rating")})
# Without their endings, which change in the plural.
_CATEGORY_STEMS = [word[:-1] for word in phrases(LABELS[CATEGORY])]


def box_of(link: Node) -> str:
    """What a link's box offers: CATEGORY, a facet such as "color", or "checkbox" in any language; else ""."""
    entry = next((node for node in lineage(link, 3) if node.tag == "li"), link)
    if link.get("role") == "checkbox" or entry.find(".//input[@type='checkbox']") is not None:
        return "checkbox"
    title = _title_over(entry).lower()
    return CATEGORY if any(stem in title for stem in _CATEGORY_STEMS) else _FACETS.within(title) or ""


def _title_over(entry: Node) -> str:
    """The short text right before the list that holds an entry."""
    for holder in lineage(entry, 5)[1:]:
        before = holder.getprevious()
        if before is None or holder.tag == "li":
            continue
        if is_larger(before, _TITLE_SIZE) or before.tag == "h1" or len(text := text_of(before)) > _MAX_TITLE:
            break
        if text:
            return "" if holds(before, "a") else text
    return ""


def position_of_box(link: Node) -> str:
    """Such as "ul 1.2": the same for the links of one box, and for that box on the site's other lists."""
    is_list = (node for node in lineage(link, 4)[1:] if node.tag in ("ul", "ol") or len(node.findall("a")) > 1)
    box = next(is_list, link.getparent())
    if box is None or (outer := box.getparent()) is None:
        return ""
    before = (islice(node.itersiblings(str(node.tag), preceding=True), _MAX_BOXES) for node in (outer, box))
    places = (len(list(siblings)) + 1 for siblings in before)
    return f"{box.tag!s} {'.'.join(map(str, places))}"
