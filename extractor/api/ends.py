"""What an answer says about whether the list goes on."""

from __future__ import annotations

import re
from typing import Any

from extractor.api.calls import JsonPath, dig, leaves
from extractor.dom.urls import bare_name
from extractor.locales import navigation as words

_KINDS = {
    "more": "hasmore hasnext hasnextpage hasmorepages hasmoreitems hasmoreresults more moreavailable canloadmore",
    "last": "islast islastpage last done finished end isend nomore",
    "next": "next nextpage nexturl nextpageurl nextlink nextoffset nextcursor nextpagetoken nexttoken",
    "pages": "pages totalpages pagecount lastpage nbpages numpages numberofpages maxpage maxpages maxnumpages",
    "total": "total totalcount totalitems totalresults totalhits totalproducts totalelements nbhits numfound count",
}
_KIND_OF = {name: kind for kind, names in _KINDS.items() for name in names.split()}
_VAGUE = ("lastpage", "maxpage", "count")
_REFUSAL = re.compile(
    r"expired|invalid (?:token|session)|unauthori[sz]ed|denied|forbidden|too many|try again", re.IGNORECASE
)
_BESIDE = re.compile(r"facet|filter|aggreg|refine|categor|review|suggest|recommend|related", re.IGNORECASE)
_ERRORS = frozenset({"error", "errors", "err", "errorcode", "errormessage", "errmsg", "exception", "fault"})
_TAG_OR_WORD = re.compile(r"<[^<>]*>|([^\W\d_]+)")
_MAX_NOTICE = 400
_ROUND = 100


def find_flags(data: Any, *, page: int, size: int) -> list[JsonPath]:
    """The values that promise more in this answer. Call it only where the browser showed that there is more."""
    named = (path for path, _ in leaves(data) if _kind(path) and not any(isinstance(step, int) for step in path[1:]))
    return [path for path in named if _says_more(data, path, page, size)]


def firm_flags(data: Any) -> list[JsonPath]:
    """The values that can be believed untested. Many sources give a next cursor on their last page too."""
    return [path for path, _ in leaves(data) if _kind(path) in ("more", "pages", "total") and _is_about_the_list(path)]


def has_more(data: Any, flags: list[JsonPath], *, page: int, size: int) -> bool | None:
    """None when the answers give no flag. `page` counts from 1; one that is too low errs towards more."""
    return any(_says_more(data, path, page, size) for path in flags) if flags else None


def are_vague(data: Any, flags: list[JsonPath]) -> bool:
    """Whether all are numbers that may end a list too early: missing, capped, or with a name that has two senses."""

    def is_vague(path: JsonPath) -> bool:
        value = dig(data, path)
        is_round = isinstance(value, int) and value > 0 and not value % _ROUND
        return value is None or is_round or bare_name(str(path[-1])) in _VAGUE

    return all(_kind(path) in ("pages", "total") and is_vague(path) for path in flags)


def envelope_of(data: Any) -> dict[str, Any]:
    """What an answer says outside its arrays about how the list goes on. Of a cursor, only that there is one."""
    found = ((".".join(map(str, path)), value) for path, value in leaves(data) if _is_about_paging(path))
    return {path: bool(value) if isinstance(value, str) and not value.isdecimal() else value for path, value in found}


def _is_about_paging(path: JsonPath) -> bool:
    is_outside = bool(path) and all(isinstance(step, str) for step in path)
    return is_outside and (bool(_kind(path)) or "next" in str(path[-1]).lower())


def is_error(data: Any) -> bool:
    """Whether the answer reports a failure, whatever its status."""
    named = {bare_name(name): value for name, value in data.items()} if isinstance(data, dict) else {}
    status = str(named.get("status") or named.get("statuscode") or named.get("code")).lower()
    has_failed = status in ("error", "fail", "failed", "failure") or bool(re.fullmatch(r"[45]\d\d", status))
    is_unsuccessful = named.get("success") is False or named.get("ok") is False
    has_failed |= any(
        _REFUSAL.search(text) for text in map(named.get, ("message", "msg", "detail")) if isinstance(text, str)
    )
    return has_failed or is_unsuccessful or any(named.get(name) not in (None, "0", "", 0, [], {}) for name in _ERRORS)


def says_no_more(data: Any, text: str) -> bool:
    """For an answer without records: by a flag, or by a few words such as "No more products"."""
    flags = [path for path in firm_flags(data) if _kind(path) == "more"]
    if flags and not is_error(data):
        return not any(dig(data, path) for path in flags)
    said = [word for word in _TAG_OR_WORD.findall(text.lower()) if word] if len(text) < _MAX_NOTICE else []
    after = (said[place + 1 : place + 3] for place, word in enumerate(said) if word in words.NEGATIONS)
    return any(not (words.MORE | words.LISTED).isdisjoint(following) for following in after)


def stated_total(data: Any, flags: list[JsonPath]) -> int | None:
    totals = {dig(data, path) for path in flags if _kind(path) == "total" and isinstance(dig(data, path), int)}
    return totals.pop() if len(totals) == 1 else None


def _kind(path: JsonPath) -> str | None:
    return _KIND_OF.get(bare_name(str(path[-1]))) if path else None


def _is_about_the_list(path: JsonPath) -> bool:
    """Not inside a record, and not about the filters beside the list."""
    return not any(isinstance(step, int) for step in path[1:]) and not _BESIDE.search(" ".join(map(str, path)))


def _says_more(data: Any, path: JsonPath, page: int, size: int) -> bool:
    value, kind = dig(data, path), _kind(path)
    if kind == "last":
        return value is False
    if kind in ("more", "next"):
        return bool(value) and value != -1
    return str(value).isdecimal() and int(value) > (page if kind == "pages" else page * size)
