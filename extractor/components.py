"""Parts that several of a crawler's components use, such as the frontier or the cookies."""

from __future__ import annotations

from typing import Any, TypeVar

from scrapy.crawler import Crawler
from scrapy.utils.misc import build_from_crawler

T = TypeVar("T")


def shared(crawler: Crawler, kind: type[T]) -> T:
    """The crawler's one instance of `kind`, built by its `from_crawler` when first asked for.

    `Crawler.get_extension` cannot serve: it does not work while the extensions are being built.
    """
    built: dict[type, Any] = vars(crawler).setdefault("extractor_components", {})
    if kind not in built:
        built[kind] = build_from_crawler(kind, crawler)
    instance: T = built[kind]
    return instance
