"""Spiders are thin: they name a schema and hand their seeds to the crawl."""
