"""A job from its schema.org JobPosting."""

from __future__ import annotations

import re
from datetime import date, datetime
from html import unescape

from extractor.dom.document import Document
from extractor.extractors.job.salary import Salary, parse_salary, period_in
from extractor.extractors.result import Evidence, Record
from extractor.records.entries import own_url
from extractor.structured import Entity, as_list, plain_text, text_value
from extractor.values.amounts import machine_amount
from extractor.values.currency import currency_of
from extractor.values.dates import parse_date

_LINE_END = re.compile(r"<(?:br|/p|/li|/div|/h[1-6]|/tr)\s*/?>|\n", re.IGNORECASE)
_MACHINE_NUMBER = re.compile(r"[\d.,\s]+")


def marked_job(entity: Entity, document: Document) -> Record:
    values: dict[str, object] = {
        "title": entity.text("title", "name"),
        "company": entity.text("hiringOrganization"),
        "location": _location(entity),
        "date_posted": day_of(entity.text("datePosted") or "", document),
        "employment_type": ", ".join(filter(None, map(text_value, as_list(entity.find("employmentType"))))),
        "description": _description(entity),
        "url": own_url(entity, document),
    }
    if salary := _salary(entity, document):
        values |= salary.values()
    values = {name: value for name, value in values.items() if value}
    evidence = {name: Evidence(entity.source, str(value)) for name, value in values.items()}
    return Record(values, evidence, [] if entity.node is None else [entity.node])


def day_of(text: str, document: Document) -> date | None:
    value = parse_date(text, document.language)
    return value.date() if isinstance(value, datetime) else value


def _description(entity: Entity) -> str:
    text = next((value for value in as_list(entity.find("description")) if isinstance(value, str)), "")
    text = unescape(text) if "&lt;" in text and "<" not in text else text
    return "\n".join(filter(None, map(plain_text, _LINE_END.split(text))))


def _location(entity: Entity) -> str:
    places = [_place(place) for place in as_list(entity.find("jobLocation"))]
    is_remote = "telecommute" in (entity.text("jobLocationType") or "").lower()
    return "; ".join(dict.fromkeys(filter(None, places))) or ("Remote" if is_remote else "")


def _place(place: object) -> str | None:
    if not isinstance(place, Entity):
        return text_value(place)
    address = next(iter(place.children("address")), place)
    parts = (address.text(name) for name in ("addressLocality", "addressRegion", "addressCountry"))
    return ", ".join(dict.fromkeys(filter(None, parts))) or place.text("address", "name")


def _salary(entity: Entity, document: Document) -> Salary | None:
    """Sites put the sum, its unit and its currency at any of three levels. An estimated salary is not the job's."""
    stated = next(iter(as_list(entity.find("baseSalary"))), None)
    levels = [entity]
    while isinstance(stated, Entity) and len(levels) < 4:
        levels.insert(0, stated)
        stated = next(iter(as_list(stated.find("value"))), None)

    def first(*names: str) -> str | None:
        return next(filter(None, (level.text(*names) for level in levels)), None)

    low, high = machine_amount(first("minValue")) or None, machine_amount(first("maxValue")) or None
    written = Salary(None, None, None, None)
    if low is None and high is None:
        if isinstance(stated, str) and not _MACHINE_NUMBER.fullmatch(stated):
            written = parse_salary(stated, document, labelled=True) or written
            low, high = written.low, written.high
        else:
            low = high = machine_amount(stated) or None
    if low is None and high is None:
        return None
    if low and high and low > high:
        low, high = high, low
    code = first("currency", "salaryCurrency")
    currency = code.upper() if code and len(code) == 3 and code.isascii() and code.isalpha() else None
    currency = currency or (currency_of(code, document) if code else written.currency)
    return Salary(low, high, currency, period_in(first("unitText") or "") or written.period)
