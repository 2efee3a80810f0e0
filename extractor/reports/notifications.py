"""Sending a message through Apprise. Its URLs hold tokens, so they are never logged or shown."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from extractor.errors import ExtractorError, InputError
from extractor.reports.display import one_line
from extractor.sources import require

MAX_LINES = 25
_SECONDS = 60
_APPRISE_TYPES = {"good": "success", "info": "info", "warn": "warning", "bad": "failure"}
# Commas also stand inside a URL, as between the recipients of a mail.
_BETWEEN_URLS = re.compile(r"[\s,]+(?=[a-zA-Z][\w+.-]*://)")
# What chat services take for a mention, or for a link under other words, even in plain text.
_CHAT_MARKUP = re.compile(r"(?<![\w/])@(?=[\w&!])|<(?=[!#@]|\w+:\S*\|)|\](?=\()")


@dataclass(frozen=True, slots=True)
class Message:
    """`tone` is "good", "info", "warn" or "bad". `more` counts the lines that the sender has left out."""

    title: str
    lines: Sequence[str]
    tone: str = "info"
    more: int = 0


class Notifier:
    """Wrong URLs are refused here, before any work is done. `source` names the option or the setting."""

    def __init__(self, urls: Iterable[str], source: str) -> None:
        apprise = require("apprise", "notify")
        for name in ("apprise", "urllib3", "requests_oauthlib"):  # they log whole URLs
            logging.getLogger(name).propagate = False
            logging.getLogger(name).addHandler(logging.NullHandler())
        self._source = source
        self._targets: list[Any] = []
        for number, url in enumerate((url for text in urls for url in _BETWEEN_URLS.split(text.strip())), 1):
            target = apprise.Apprise()
            if not target.add(url):
                raise InputError(
                    f"{source}: URL {number} is not one that Apprise knows, such as ntfy://TOPIC or json://HOST/PATH"
                )
            self._targets.append(target)

    def send(self, message: Message) -> None:
        """To every target. Then raises, if any has not taken it."""
        failures = []
        for number, target in enumerate(self._targets, 1):
            service, title = target[0], _as_text(message.title)
            body = _body(message, service.body_maxlen - (0 if service.title_maxlen else len(title) + 10))
            kind = _APPRISE_TYPES[message.tone]
            if not target.notify(body, title, kind, body_format="text", interpret_escapes=False, timeout=_SECONDS):
                failures.append(f"URL {number} ({service.service_name})")
        if failures:
            raise ExtractorError(
                f"{self._source}: the message could not be sent to {' and '.join(failures)}; "
                "`apprise -vv -b test URL` shows why"
            )


def _body(message: Message, room: int) -> str:
    """Whole lines, as many as the service takes, and the number of the others."""
    lines = [_as_text(line) for line in message.lines[:MAX_LINES]]
    total = len(message.lines) + message.more
    while True:
        body = "\n".join([*lines, f"and {total - len(lines):,} more"] if total > len(lines) else lines)
        if len(body) <= room or len(lines) <= 1:
            return body or _as_text(message.title)
        lines.pop()


def _as_text(line: str) -> str:
    """Apprise escapes HTML and Markdown. A zero-width space disarms the rest."""
    return _CHAT_MARKUP.sub("\\g<0>\u200b", one_line(line, 700))
