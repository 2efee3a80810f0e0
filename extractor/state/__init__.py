"""What a crawl keeps between pages and between runs."""
