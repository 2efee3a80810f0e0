"""Following <meta http-equiv="refresh">, without decoding every page that has none."""

from __future__ import annotations

from typing import Any

from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import Response

# Scrapy looks at the first 4,096 characters, and none takes more than four bytes.
_HEAD_BYTES = 4 * 4096


class Refresh(MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response, spider: Any = None) -> Request | Response:
        head = response.body[:_HEAD_BYTES]
        is_wide = b"\0" in head  # UTF-16 spells the word in other bytes
        return super().process_response(request, response) if is_wide or b"refresh" in head.lower() else response
