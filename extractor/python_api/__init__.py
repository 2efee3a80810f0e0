"""`extractor.extract()`: a crawl from Python, in a process of its own."""
