"""Scrapy extensions that watch a crawl: progress, the watchdog, and the verdicts at its end."""
