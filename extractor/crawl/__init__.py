"""One running crawl: its scheduler, its books, and what it does with each page."""
