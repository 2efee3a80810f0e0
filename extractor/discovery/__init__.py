"""Crawling everything under a seed: its platform's catalogue, its categories and its sitemaps, one against another."""
