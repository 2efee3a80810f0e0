"""Scrapy signals that the add-on sends."""

page_read = object()
"""A page was read for the first time, and its tab, if it has one, is still open. Sends `state` and `result`.

Receivers may be coroutines.
"""

run_failed = object()
"""The crawl cannot go on. Sends `error`."""

run_recorded = object()
"""The feeds are stored and the seeds have their verdicts; the exit status is not fixed yet.

Sends `folder`, and the `reason` of `spider_closed`.
Receivers may be coroutines, and may fail the run through `RunStatus`.
"""

run_ended = object()
"""The run is over, and its record is whole. Sends `folder`, `summary` (its lines) and `error` (None, or why it failed).

Receivers may be coroutines.
"""

run_aborted = object()
"""The process is about to end with no summary. Sends `reason`, and not from the event loop's thread."""
