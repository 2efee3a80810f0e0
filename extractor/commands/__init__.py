"""Scrapy commands. Every module here is imported at every start, so each imports its work when it runs."""
