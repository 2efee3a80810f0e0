"""How large a page may be. Past a limit that page alone is refused, with the reason."""

MAX_PAGE_SIZE = 32 * 1024 * 1024
"""Bytes of a response, or characters of a page given as text."""

MAX_DEPTH = 512
"""Elements inside one another. Browsers stop nesting at the same depth."""

MAX_ELEMENTS = 500_000

MAX_ATTRIBUTES = 1000
"""On one element. The parser's time grows with the square of their number."""

MAX_SITEMAP_SIZE = 64 * 1024 * 1024
"""Bytes of a sitemap or feed after decompression. The sitemap protocol allows 50 MiB."""
