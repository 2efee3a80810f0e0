"""A page that is not part of a list: whether it is the item that was promised, and what it means if it has none."""

from __future__ import annotations

from typing import Any

from extractor.dom.document import Document
from extractor.extraction.doubts import ItemTemplates, is_another_item, lacks_its_item, shows_name, was_replaced
from extractor.extraction.items import merge_card
from extractor.extraction.keys import name_field_of
from extractor.extraction.result import PageResult
from extractor.extractors.article.parts import first_part
from extractor.extractors.result import Reading, Record
from extractor.net.retries import RetryPolicy
from extractor.pagination.extent import empty_notice
from extractor.schemas import Article, Product
from extractor.state.request_state import READ_BY_CALLBACK, PageOver, RequestState, TryAgain

_NO_ITEMS = "the page shows no items, and does not say that it is empty"
_LACKS_ITEM = "the page lacks the item that was promised"


class ItemPage:
    def __init__(self, state: RequestState, templates: ItemTemplates, retries: RetryPolicy) -> None:
        assert state.schema
        self._state, self._task, self._templates, self._retries = state, state.task, templates, retries
        self._name, self._is_product = name_field_of(state.schema), issubclass(state.schema, Product)
        self._is_article = issubclass(state.schema, Article)

    def first_part(self, result: PageResult) -> str | None:
        """Where a later page of an article was named: the article is read from its start."""
        is_article = self._is_article and result.reading.kind == "detail"
        return first_part(result.document) if is_article and self._task.role != "part" else None

    def check(self, result: PageResult) -> None:
        """Leaves `result` with the records to take. Raises PageOver or TryAgain."""
        task, reading = self._task, result.reading
        if task.role in ("detail", "part") and reading.kind != "detail":
            result.reading = Reading("other", note=reading.note or "it is not the page of one item")
        if task.role in ("entry", "detail", "link") and result.reading.count:
            self._templates.note(task.url, is_list=result.is_list)
        if not result.reading.count:
            self._without_items(result, was_list=reading.count > 0)
        elif reading.kind == "detail" and task.role != "next":
            self._with_its_item(result, reading.records[0])

    def _with_its_item(self, result: PageResult, record: Record) -> None:
        task, landed = self._task, result.document.url
        if task.role == "part":
            assert task.card
            return _join_part(record, task.card)
        is_other = bool(task.card and self._name) and is_another_item(task.url, task.card or {}, result, self._name)
        if self._is_product and (is_other or task.role == "seed") and was_replaced(task.url, landed, record, "name"):
            raise PageOver("failed", f"gone: it redirects to another product, {landed}", "gone")
        if is_other:
            raise self._doubt(f'the page shows another item than its card: "{record.values.get(self._name)}"')
        if task.card:
            merge_card(record, task.card)
        if task.role in ("seed", "link"):
            self._state.evidence = "the page holds one item"
        return None

    def _without_items(self, result: PageResult, *, was_list: bool) -> None:
        state, task, document = self._state, self._task, result.document
        if task.role == "next" or state.shortfall or result.reading.shortfall:
            return
        if task.card:
            is_its_page = shows_name(task.card.get(self._name), document)
            raise self._doubt(result.reading.note if is_its_page else _LACKS_ITEM, may_pass=not is_its_page)
        if state.own_outputs:
            state.evidence = READ_BY_CALLBACK
        elif task.role == "seed":
            self._empty_seed(result, document)
        elif lacks_its_item(task.url, document, self._templates, wants_products=self._is_product, is_list=was_list):
            raise self._doubt(_LACKS_ITEM)

    def _empty_seed(self, result: PageResult, document: Document) -> None:
        notice = None if (result.extent.last or 0) > (result.extent.number or 1) else empty_notice(document)
        if notice is None:
            raise self._doubt(f"{_NO_ITEMS} ({result.reading.note})" if result.reading.note else _NO_ITEMS)
        self._state.evidence = f'the page says "{notice}"'

    def _doubt(self, why: str, *, may_pass: bool = True) -> Exception:
        self._state.to_cache.clear()
        if may_pass and self._retries.allows_second_look(self._state):
            return TryAgain(why)
        return PageOver("empty", why or _LACKS_ITEM, "partial")


def _join_part(record: Record, earlier: dict[str, Any]) -> None:
    """The first part's values stand. Each part may repeat the article's opening."""
    known = set(str(earlier.get("body") or "").split("\n"))
    lines = str(record.values.get("body") or "").split("\n")
    start = next((place for place, line in enumerate(lines) if line and line not in known), None)
    if start is None:
        raise TryAgain("the article's next page adds nothing to it")
    body = "\n\n".join(filter(None, (earlier.get("body"), "\n".join(lines[start:]))))
    record.values |= {name: value for name, value in earlier.items() if value is not None} | {"body": body}
