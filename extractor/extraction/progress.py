"""What the steps of a walk have brought, and so whether its list has ended or is in doubt."""

from __future__ import annotations

from collections import deque

from extractor.api.batches import Batches
from extractor.api.has_more import HasMoreFlags
from extractor.browser.views import View
from extractor.dom.document import Document, Node
from extractor.extraction.replay import EMPTY_BATCH, NO_MORE
from extractor.extraction.result import PageResult
from extractor.extractors.result import Record
from extractor.locales.blocks import LOADING
from extractor.locales.matching import says
from extractor.locales.totals import TROUBLE
from extractor.pagination.below import lines_below
from extractor.pagination.controls import promised_page
from extractor.pagination.extent import empty_notice
from extractor.pagination.frames import find_next_frame
from extractor.pagination.labels import short_text, spoken_texts, usable_href


class Progress:
    """Of one list: the page's, or that of one of its tabs."""

    def __init__(self, batches: Batches, first: View, first_result: PageResult) -> None:
        self._batches, self._flags = batches, HasMoreFlags()
        self._open_at_first = self._unanswered = set(first.unanswered)
        self._listed: set[str] = set()
        self._passed: set[str] = set()
        self._shown: set[str] = set()
        self._lost = ""
        self._first = first_result
        self._asked = False
        """A request was made since the last press."""
        self._sizes: deque[int] = deque(maxlen=2)
        """Of the last batches on screen."""
        self._usual_errors: set[str] = set()
        self._error = ""
        """What the page's script has thrown since its list last went on, and never before."""
        self._pressed: str | None = None
        """The label of the last control, while it has brought nothing."""
        self._is_link = self._has_worked = False
        self.navigated = False
        """The last click loaded a new page."""
        self.page: int | None = None
        """The number of the page that the last click turned to."""
        self.link = ""
        """The text of a link that has brought records without loading its URL, which the server may then ignore."""

    def watch(self, view: View, result: PageResult, *, stepped: bool) -> bool:
        """Call it with every view. True if that shows records which the list had not reached."""
        is_new = view.changed or not stepped  # a page that has settled is not `changed` by its last look
        records = {_key(record): record for record in result.reading.records} if is_new else {}
        shown = {*records, *result.reading.entries} if is_new else self._shown
        has_moved = not shown <= self._passed
        in_vain = stepped and not has_moved
        error = next((one for one in view.errors if one not in self._usual_errors), "") if in_vain else ""
        self._error = (self._error or error) if in_vain else ""
        self._usual_errors.update(() if in_vain else view.errors)
        self._sizes.extend([len(shown - self._passed)] * has_moved)
        self._batches.watch(view.exchanges, result.reading.records, in_vain=in_vain, threw=bool(error))
        self._flags.watch(view.exchanges, [record for key, record in records.items() if key not in self._listed])
        if view.navigated and not has_moved and shown != self._shown and (shown or not empty_notice(view.document)):
            self._lost = self._lost or f'"{self._pressed}" led to a page without the next records'
        self.navigated |= view.navigated
        self._asked |= bool(view.exchanges)
        self._listed |= shown
        self._passed |= shown
        self._shown, self._unanswered = shown, set(view.unanswered)
        return has_moved

    def start_over(self) -> None:
        """The page has drawn its list anew, perhaps from the start."""
        self._passed = set()

    def press(self, document: Document, control: Node) -> None:
        page = promised_page(document, control)
        if page != self.page:
            self._lost = self._lost_page() or self._lost
        label = short_text(control) or control.get("value") or next(iter(spoken_texts(control)), "")
        self.page, self._pressed, self.navigated, self._asked = page, label, False, False
        self._is_link = bool(usable_href(control)) or control.tag == "option"

    def went_on(self) -> None:
        if self._pressed is not None:
            self.link = self._pressed if self._is_link and not self.navigated else self.link
            self._has_worked, self._pressed = True, None

    @property
    def has_more(self) -> bool:
        """The data behind the list says so."""
        return self._flags.more_than(len(self._listed))

    @property
    def _is_full(self) -> bool:
        """Whether the list has gone on, and its last batch was no short one."""
        return len(self._sizes) > 1 and self._sizes[1] >= self._sizes[0]

    @property
    def awaits_answer(self) -> bool:
        """The last press may have asked by a way that cannot be watched, such as a WebSocket or a worker."""
        return self._pressed is not None and self._is_full and not (self._asked or self.navigated)

    def is_new(self, button: Node, result: PageResult) -> bool:
        """Whether it has come below a full batch since the first view, as "Retry" and "Continue" do."""
        may_go_on = self._is_full and not (self._batches.came_to_an_end or self._flags.ends_at(len(self._listed)))
        label = short_text(button)
        return may_go_on and bool(label) and any(label in line for line in self._new_lines(result))

    def _new_lines(self, result: PageResult) -> list[str]:
        if result is self._first:
            return []
        before = lines_below(self._first.document, self._first.reading)
        return [line for line in lines_below(result.document, result.reading) if line not in before]

    def counts_all_tabs(self, found: int) -> bool:
        """Whether the total in a tab's data is about that of the whole page, and so no promise of its own."""
        return not self._flags.more_than(found) and self._flags.more_than(found - len(self._listed))

    @property
    def is_past_the_end(self) -> bool:
        return self._batches.came_to_an_end and not self._batches.lost

    def skipped(self) -> str:
        """A part that the walk has gone past. Another attempt may bring it."""
        return f"a request for more of the list {why}" if (why := self._batches.lost) else self._lost

    def lost(self) -> str:
        """As `skipped`, once nothing is left to try."""
        is_waiting = any(map(self._batches.is_awaited, self._unanswered - self._open_at_first))
        unanswered = "a request for more of the list was not answered" * is_waiting
        return unanswered or self._lost_page() or self.skipped()

    def _lost_page(self) -> str:
        is_lost = self.page and self._pressed is not None and not self._batches.lost
        return f"page {self.page} of the list brought no new records" if is_lost else ""

    def unreached(self, result: PageResult) -> str:
        """What seems to lead to more, and could not be made to."""
        if result.next_url or self._batches.came_to_an_end or self._flags.ends_at(len(self._listed)):
            return ""
        # Past the end of a list, "Next" often links to its own page.
        has_acted = self._has_worked or (self._is_link and self.navigated)
        if result.control is not None and self._pressed is not None and not has_acted:
            return f'the button "{self._pressed}" seems to lead to more, but pressing it brought nothing'
        # After a short batch, a careless script may well stumble over the missing link to the next.
        if self._error and self._is_full and (self._pressed is not None or not self._has_worked):
            return f"the page's script failed when it was asked for more of the list: {self._error}"
        if notice := self._new_notice(result):
            return f'the page says "{notice}" where its list should go on'
        if find_next_frame(result.document, result.reading):
            return "a frame should bring the next part of the list, but it did not load"
        return ""

    def _new_notice(self, result: PageResult) -> str | None:
        """An error below the list, or "Loading" in answer to a press. Many lists show that word below their end too."""
        phrases = (TROUBLE, LOADING) if self._pressed is not None and self._is_full else (TROUBLE,)
        return next((line for line in self._new_lines(result) if any(says(line, some) for some in phrases)), None)

    def evidence(self, result: PageResult, *, is_later_page: bool) -> str:
        """Empty for a page of a list that links lead through, since its pager tells."""
        if self._flags.ends_at(len(self._listed)):
            return NO_MORE
        if self._batches.came_to_an_end:
            return EMPTY_BATCH
        if self._has_worked:
            until = "was gone or disabled" if result.control is None else "brought no more, and no request failed"
            return f"the list's button was pressed until it {until}"
        return "" if result.has_pager or is_later_page else "scrolling brought nothing more and no request was pending"


def _key(record: Record) -> str:
    """Without what may come late, as a price or an image may."""
    values = record.values
    return f"{values.get('url')} {values.get('name')}" if values.get("url") or values.get("name") else repr(values)
