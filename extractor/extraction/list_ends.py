"""Whether a list goes on, has ended, or is in doubt, from one page and what the pages before it showed."""

from __future__ import annotations

import re
from dataclasses import replace

from scrapy import Request

from extractor.api.numbering import learn_numbering
from extractor.dom.document import Document
from extractor.dom.regions import heading_of
from extractor.extraction.hints import BATCHES, can_draw
from extractor.extraction.links import Links
from extractor.extraction.list_state import EDGE, Listed, ListState, scope_of
from extractor.extraction.replay import NO_MORE
from extractor.extraction.result import PageResult
from extractor.extraction.truncation import has_end_tag
from extractor.net.retries import RetryPolicy
from extractor.pagination.below import login_for_more
from extractor.pagination.extent import empty_notice
from extractor.pagination.parts import other_letters, unreached_pages, whole_list_url
from extractor.pagination.steps import Step, place_of, step_between
from extractor.pagination.totals import stated_rest
from extractor.state.request_state import PageOver, RequestState, TryAgain
from extractor.state.tallies import is_reached

MAX_GAPS = 3
_MOVED = 3
_NOT_ONWARD = (Step.SAME, Step.BACK)
_WORD = re.compile(r"[^\W\d_]+")

# How a page looks that brings its list nothing. Sites answer past the end in the first four ways.
SAYS_EMPTY = "says that the list is empty"
BLANK = "shows the list without records"
REPEAT = "repeats an earlier page"
NOT_FOUND = "says that it was not found"
MISSING = "is gone"
NO_LIST = "lacks the list's records"
FOREIGN = "is not the page of the list that was asked for"
_LIKE_AN_END = (SAYS_EMPTY, BLANK, REPEAT, NOT_FOUND)


class ListEnd:
    """Each method gives the request for the next page, or leaves evidence or a doubt, or raises TryAgain."""

    def __init__(self, state: RequestState, links: Links, retries: RetryPolicy) -> None:
        self._state, self._task, self._links, self._retries = state, state.task, links, retries
        self.before = ListState(**state.task.before or {})
        self.before.scope = scope_of(state.task)

    def objection(self, result: PageResult) -> str:
        """How a later page looks whose records must not be taken for this list's; else empty."""
        if self._task.role != "next" or not self.before.url or not result.reading.count:
            return ""
        if result.reading.kind == "detail" and self.before.heading:
            name = _words(str(result.reading.records[0].values.get("name") or ""))
            if name and _agree(self.before.heading, name):  # a lone card, read under the list's heading
                return NO_LIST
        return FOREIGN if self._is_foreign(result) else ""

    def _is_foreign(self, result: PageResult) -> bool:
        before, number = self.before, result.extent.number
        if before.number and number and number > before.number:
            return True
        here, there = place_of(self._task.url), place_of(result.next_url or "")
        is_same_list = (here.path, here.query) == (there.path, there.query)
        if here.page is None or place_of(before.url).path != here.path:
            return False
        if result.next_url and is_same_list:
            return (there.page or 0) > here.page + 1 == (place_of(before.url).page or 1) + 2
        if place_of(result.document.url).path != here.path and place_of(result.document.url).page is None:
            return True
        is_in_place = number is not None and number == before.number and not result.next_url
        return not is_in_place and not _agree(before.heading, _heading(result.document))

    def after(self, result: PageResult, listed: Listed) -> list[Request]:
        """For a page whose records have been taken."""
        if self._task.role == "next" and not listed.keys and result.reading.count:
            return self._ended("the last page holds one item") if self._is_last() else self.after_gap()
        if self._task.role == "next" and not listed.keys:
            return self.after_nothing(self._look(result.document), result)
        if self._task.role == "next" and self._is_repeat(listed):
            return self.after_nothing(REPEAT, result, listed)
        if self.before.suspect:
            self._doubt_the_page_before()
        following = self._state_after(result, listed)
        self._check_size(result, listed)
        if url := result.next_url or self._named_next(result, following):
            if following.was_short or result.extent.number == (result.extent.last or -1):
                self._ended("the link after the last page leads back into the list")  # unless it proves not to
            return self._follow(url, following, guessed=result.guessed)
        if self._state.is_cut:
            return self.after_gap()
        self._at_the_last(result, following)
        return []

    def other_parts(self, result: PageResult, listed: Listed) -> list[str]:
        """The URLs of lists that hold the rest of a seed's. The crawl of a whole site tries such links by itself."""
        task = self._task
        if task.role != "seed" or task.discovery or is_reached(result.total, len(listed.keys)):
            return []
        whole = None if result.next_url or result.has_pager or task.step else whole_list_url(result.document)
        if urls := [whole] if whole else other_letters(result.document):
            self._state.total = None  # It is of all the parts together, and each is judged as a list of its own.
        return urls

    def after_nothing(self, look: str, result: PageResult | None, listed: Listed | None = None) -> list[Request]:
        """For a later page that brings nothing. Where it may be past the end, the page after it is asked."""
        state, before = self._state, self.before
        edges = [*listed.keys[:EDGE], *listed.keys[-EDGE:]] if listed else []
        state.to_cache.clear()
        state.notes.append(f"it {look}")
        is_promised = before.has_more or before.number is not None or (before.total or 0) > before.listed
        if listed and len(listed.keys) < before.size and not before.suspect:
            raise self._failure(look, result)  # It repeats only part of a page, so the list has moved.
        is_like_an_end = look in _LIKE_AN_END and not self._ignores_its_url(look, result)
        if before.suspect == look and (not edges or 2 * len({*edges} & {*before.head, *before.tail}) > len({*edges})):
            return self._ended(f"each page after the last {look}")
        if before.suspect:
            self._doubt_the_page_before()
        if not is_promised:
            if is_reached(before.total, before.listed):
                return self._ended(f"the stated total of {before.total} was reached")
            is_expected = before.was_short or self._task.guessed
            if is_expected and (is_like_an_end or look == MISSING) and not (before.suspect and look == REPEAT):
                return self._ended(f"the page after the last {look}")
            if (is_like_an_end or before.was_short) and not before.suspect:
                # After an API's page, the browser has had the second look.
                if look != SAYS_EMPTY and not before.by_api and self._retries.allows_second_look(state):
                    raise TryAgain(f"the page {look}")
                if url := self._onward(result) or self._counted():
                    after = replace(before, url=self._task.url, suspect=look, head=edges, tail=[], overlap=None)
                    return self._follow(url, after, guessed=True)
                if is_like_an_end and look != REPEAT:
                    return self._ended(f"the page after the last {look}")
        raise self._failure(look, result)

    def after_gap(self) -> list[Request]:
        """For a later page that could not be read: the list goes on at the next that is known or can be counted."""
        before = self.before
        if before.gaps + 1 >= MAX_GAPS and not before.later:
            return []
        is_last = before.number is not None and before.number == before.last and not before.later
        url = before.later[0] if before.later else None if is_last else self._counted()
        if url is None or before.gaps >= 2 * MAX_GAPS:
            return []
        number = before.number + 1 if before.number and before.number < (before.last or 0) else None
        after = ListState(self._task.url, number=number, last=before.last, later=before.later[1:], scope=before.scope)
        after.smallest, after.heading, after.is_closed = before.smallest, before.heading, before.is_closed
        after.gaps = before.gaps + 1
        return self._follow(url, after, guessed=not number)

    def after_first(self, result: PageResult) -> list[Request]:
        """For a first page without records whose pager names further ones."""
        later, number, last = result.extent.later, result.extent.number or 1, result.extent.last
        after = ListState(self._task.url, number=number + 1, last=last, later=later[1:], gaps=1)
        return self._follow(later[0], after, guessed=False) if later and self._task.role == "seed" else []

    def _failure(self, look: str, result: PageResult | None) -> Exception:
        task, before = self._task, self.before
        if look == MISSING:
            return PageOver("failed", f"gone: HTTP {self._state.status}", "gone")
        if (url := self._onward(result)) and not before.later and look in (REPEAT, BLANK):
            task.before = replace(before, later=[url]).dump()
        if result and look == REPEAT and any(can_draw(one.text or "") for one in result.document.root.iter("script")):
            task.render = "the plain page repeats an earlier one, and a script may draw the right one"
        return TryAgain(f"the page {look}")

    def _is_last(self) -> bool:
        """For a later page that reads as one item's own: a list's last record may look so, and no other should."""
        if self.before.later or self.before.suspect or (self.before.number or 0) < (self.before.last or 0):
            self._state.shortfall = f"the page {NO_LIST}"
        return not self._state.shortfall

    def _is_repeat(self, listed: Listed) -> bool:
        """Nothing new but a sponsored card or two. Neither a short last page is one, nor a page that grew."""
        before, count = self.before, len(listed.keys)
        if listed.new > 2 or listed.repeated < max(2 * listed.new - 1, 1) or self._task.fallbacks:
            return False
        is_last = count < before.smallest and not before.was_short
        return not (listed.new and not before.suspect and (is_last or self._has_grown(listed)))

    def _has_grown(self, listed: Listed) -> bool:
        """Some sites show the first two pages' records on the second page."""
        head = self.before.head
        return len(listed.keys) > self.before.size and listed.keys[: len(head)] == head

    def _ignores_its_url(self, look: str, result: PageResult | None) -> bool:
        """A full first page that comes again as the second, with no link to a third."""
        is_second = self._task.depth == 1 and self.before.size in BATCHES
        return look == REPEAT and is_second and not self._onward(result)

    def _look(self, document: Document) -> str:
        if empty_notice(document):
            return SAYS_EMPTY
        is_the_list = self.before.heading and self.before.heading == _heading(document)
        return BLANK if is_the_list or self._state.fetched_by == "api" else NO_LIST

    def _state_after(self, result: PageResult, listed: Listed) -> ListState:
        before, extent, keys = self.before, result.extent, listed.keys
        is_numbered = bool(extent.later and result.next_url and place_of(extent.later[0]) == place_of(result.next_url))
        is_numbered |= not extent.later and extent.number is not None and extent.number < (extent.last or 0)
        heading, total = _heading(result.document) or before.heading, before.total or result.total
        after = ListState(
            self._task.url,
            listed=before.listed + listed.new,
            size=len(keys),
            smallest=min(before.smallest or len(keys), len(keys)),
            was_short=len(keys) < before.smallest,
            number=extent.number + 1 if extent.number and is_numbered else None,
            last=extent.last if is_numbered else None,
            later=extent.later[1:] if is_numbered else [],
            by_api=self._state.fetched_by == "api",
            has_more=bool(result.has_more),
            head=keys[:EDGE],
            tail=keys[-EDGE:],
            overlap=self._overlap(listed),
            heading=heading if not before.url or (before.heading and _agree(before.heading, heading)) else "",
            is_closed=not self._state.steps and has_end_tag(result.document.html),
            scope=before.scope,
        )
        after.total = total if total and (after.listed <= total or is_reached(total, after.listed)) else None
        return after

    def _check_size(self, result: PageResult, listed: Listed) -> None:
        before, last = self.before, result.extent.last
        if unread := result.reading.unread_cards:
            self._doubt(f"{unread} cards of the list could not be read")
        # As when a page lost its grid, and a strip of recommendations was read instead.
        if 0 < 2 * before.size < listed.new and not self._has_grown(listed) and not self._state.steps:
            self._doubt(f"the page before it, {before.url}, had {before.size} records, and this one has {listed.new}")
        if last and last == result.extent.number and last < (before.last or 0):
            self._doubt("the list grew shorter while it was read")

    def _overlap(self, listed: Listed) -> int | None:
        """Records that moved here from an earlier page mean that others moved to pages that are already read."""
        before, keys = self.before, listed.keys
        if not before.tail or self._task.fallbacks or self._has_grown(listed):
            return None
        overlap = keys.index(before.tail[-1]) + 1 if before.tail[-1] in keys[: listed.repeated] else 0
        pinned = len({*keys[:EDGE]} & {*before.head} | {*keys[-EDGE:]} & {*before.tail})
        if before.overlap not in (None, overlap) or listed.repeated - max(pinned, overlap) >= _MOVED:
            self._doubt("the list shifted while it was read")
        return overlap

    def _named_next(self, result: PageResult, following: ListState) -> str | None:
        """For a page that has lost the pager which the page before it had."""
        before = self.before
        if result.extent.last is not None or not before.later or result.control is not None:
            return None
        following.number, following.last = before.number and before.number + 1, before.last
        following.later = before.later[1:]
        return before.later[0]

    def _at_the_last(self, result: PageResult, following: ListState) -> None:
        state, before, extent = self._state, self.before, result.extent
        number, last = (extent.number, extent.last) if extent.last else (before.number, before.last)
        if following.overlap and before.overlap is None:
            self._doubt("the list shifted while it was read")
        if before.scope and (following.total or 0) > following.listed:
            state.shortfall = f"the page states {following.total} results, but {following.listed} were found"
        if number and last and number < last:
            self._doubt(f"the pager names {last} pages, but nothing leads on from page {number}")
        elif not state.steps and (rest := stated_rest(result.document, result.reading)):
            self._doubt(f'the page says "{rest}", but nothing leads on')
        elif not self._task.step and (why := unreached_pages(result.document, has_pager=result.has_pager)):
            self._doubt(why)
        elif notice := login_for_more(result.document, result.reading):
            self._doubt(f'the page says "{notice}" below its list')
        elif state.evidence:
            return
        elif number and last:
            self._ended("the last page that the pager names was read")
        elif state.fetched_by == "api":
            self._ended(NO_MORE)
        elif self._task.role == "next" or result.has_pager:
            self._ended("the last page has no link that leads on")
        else:
            self._ended("a lone page has no pager, button or scroll that leads on")

    def _onward(self, result: PageResult | None) -> str | None:
        """A page's link, unless it leads back, as that of an earlier page does which came in this one's place."""
        url = result.next_url if result else None
        return url if url and step_between(place_of(self._task.url), place_of(url)) not in _NOT_ONWARD else None

    def _counted(self) -> str | None:
        """The URL after this one, where that from the page before to this one counted a number up."""
        numbering = learn_numbering(self.before.url, self._task.url) if self.before.url else None
        return numbering.url(numbering.number + 2 * numbering.step) if numbering else None

    def _follow(self, url: str, following: ListState, *, guessed: bool) -> list[Request]:
        task = self._task
        if self._links.is_too_deep(self._state, 1):
            return []
        depth = (task.depth if task.role == "next" else 0) + 1
        child = task.child(url, "next", depth=depth, guessed=guessed, before=following.dump())
        request = self._links.follow(self._state, child)
        return [request] if request else []

    def _ended(self, evidence: str) -> list[Request]:
        if not self.before.scope:
            self._state.evidence = evidence
        return []

    def _doubt(self, why: str) -> None:
        self._state.doubt = self._state.doubt or why

    def _doubt_the_page_before(self) -> None:
        self._doubt(f"the page before it, {self.before.url}, {self.before.suspect} and is not the list's end")


def _heading(document: Document) -> str:
    """The words of the page's main heading, without the page's number."""
    return _words(document.memo(heading_of))


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text[:200].lower()))


def _agree(one: str, other: str) -> bool:
    """A later page may add a word for "page", or drop the heading."""
    words, others = set(one.split()), set(other.split())
    return words <= others or others <= words or 2 * len(words & others) > len(words | others)
