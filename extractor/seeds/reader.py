"""Telling what the `seeds` argument is, by its content more than by its name."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping
from typing import IO, Any

from extractor.decoding import as_text
from extractor.errors import InputError
from extractor.seeds.delimited import read_delimited, read_lines
from extractor.seeds.entries import SEED_FILE_SUFFIXES, BadRow, Entry, Seed, entry, is_url
from extractor.seeds.json_seeds import is_json_lines, read_json, read_json_lines
from extractor.seeds.workbook import read_workbook
from extractor.sources import NO_SETTINGS, local_path, name_of, open_source, scheme_of, suffix_of

_HEAD = 1 << 16
_JSON_SUFFIXES = (".json", ".jsonl", ".jl", ".ndjson")
_BAD_ROWS_SHOWN = 10
_LEADING_COMMENTS = re.compile(r"(?:\s|(?:#|//|```)[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")
# A site's own list of its pages is one seed, not a file of seeds.
_SITE_FILE = re.compile(r"/(?:robots|[^/]*site[-_]?map[^/]*|sitemaps?/[^/]+)\.txt(?:\.gz)?$", re.IGNORECASE)
_MARKUP = re.compile(r"<(?:\?xml|!doctype|html|urlset|sitemapindex|rss|feed)\b", re.IGNORECASE)


def read_seeds(spec: str, settings: Mapping[Any, Any] = NO_SETTINGS) -> Iterator[Seed | BadRow]:
    """Every entry that `spec` gives, in order and in flat memory. Repeats are kept.

    `spec` is a file, inline JSON or a URL. Raises InputError if it cannot be read, or when it ends with no usable seed.
    """
    name, entries = _resolve(spec.strip(), settings)
    usable, bad_count, first_bad = False, 0, []
    for found in entries:
        if isinstance(found, Seed):
            usable = True
        else:
            bad_count += 1
            if bad_count <= _BAD_ROWS_SHOWN:
                first_bad.append(str(found))
        yield found
    if not usable:
        more = f"; and {bad_count - len(first_bad)} more" if bad_count > len(first_bad) else ""
        raise InputError(f"no usable seed in {name}: {'; '.join(first_bad) or 'it holds no URL'}{more}")


def _resolve(spec: str, settings: Mapping[Any, Any]) -> tuple[str, Iterator[Entry]]:
    if not spec:
        raise InputError("seeds is empty: give a file, a URL or a JSON list of URLs")
    if spec[0] in '[{"' and not _is_file(spec):
        return "the inline JSON", read_json(io.StringIO(spec))
    if scheme_of(spec) in ("http", "https"):
        if re.search(r"[,;\s]https?://", spec):
            return "the seeds argument", read_lines(enumerate(spec.splitlines(), 1))
        if suffix_of(spec) not in SEED_FILE_SUFFIXES or _SITE_FILE.search(name_of(spec)):
            return "the seeds argument", iter([entry(spec, {}, "the URL")])
    elif not scheme_of(spec) and is_url(spec) and suffix_of(spec) not in SEED_FILE_SUFFIXES and not _is_file(spec):
        raise InputError(f"there is no file {name_of(spec)} (if you mean a web address, begin it with https://)")
    return name_of(spec), _read_source(spec, settings)


def _is_file(spec: str) -> bool:
    try:
        return local_path(spec).is_file()
    except OSError:  # too long for a file name
        return False


def _read_source(spec: str, settings: Mapping[Any, Any]) -> Iterator[Entry]:
    name = name_of(spec)
    with open_source(spec, settings) as stream:
        magic = stream.read(4)
        stream.seek(0)
        if magic == b"PK\x03\x04":
            yield from read_workbook(stream, name)
        elif magic == b"\xd0\xcf\x11\xe0":
            raise InputError(f"{name} is an old (.xls) or password-protected workbook: save it as .xlsx or CSV")
        else:
            yield from _read_text(as_text(stream), suffix_of(spec), name)


def _read_text(text: IO[str], suffix: str, name: str) -> Iterator[Entry]:
    head = text.read(_HEAD)
    text.seek(0)
    head = _LEADING_COMMENTS.sub("", head.lstrip("\ufeff"), count=1)
    if len(_BINARY.findall(head.rstrip("\0"))) > 1 + len(head) / 50 or head.startswith(("%PDF", "{\\rtf")):
        raise InputError(f"{name} is not plain text: save the seeds as JSON, JSON Lines, text, CSV or xlsx")
    if _MARKUP.match(head):
        raise InputError(f"{name} is HTML or XML, not a list of seeds: a page or a sitemap is given by its own URL")
    if head.startswith(("[", "{")) or (head.startswith('"') and suffix in _JSON_SUFFIXES):
        return read_json_lines(text) if is_json_lines(head) else read_json(text)
    if suffix in _JSON_SUFFIXES and '\n{"' in head:  # JSON Lines whose first line is the bad one
        return read_json_lines(text)
    return read_delimited(text, is_table=suffix in (".csv", ".tsv"))
