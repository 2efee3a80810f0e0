"""Item exporters for Scrapy's feeds. They are named here and imported only when Scrapy loads them."""

_JSON_LINES = "extractor.feeds.json_lines.JsonLinesExporter"

FEED_EXPORTERS: dict[str, str] = {
    "jsonl": _JSON_LINES,
    "jsonlines": _JSON_LINES,
    "jl": _JSON_LINES,
    "csv": "extractor.feeds.csv_feed.CsvExporter",
    "xlsx": "extractor.feeds.xlsx.XlsxExporter",
    "parquet": "extractor.feeds.parquet.ParquetExporter",
}

# A file of any other format is corrupt once a second run has appended to it.
APPENDABLE = frozenset({"jsonl", "jsonlines", "jl", "csv", "pickle", "marshal"})

# The arguments of `sources.require` for each format that needs an extra, to be checked before a crawl starts.
REQUIRES: dict[str, tuple[str, str]] = {"xlsx": ("xlsxwriter", "excel"), "parquet": ("pyarrow.parquet", "parquet")}
