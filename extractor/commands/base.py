"""The base class lives outside this package, where Scrapy would take it for a command."""

from extractor.cli import Command

__all__ = ["Command"]
