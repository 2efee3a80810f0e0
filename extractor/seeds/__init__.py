"""The `seeds` argument as a stream of URLs, from files as people really save them."""

from extractor.seeds.entries import BadRow, Seed
from extractor.seeds.reader import read_seeds

__all__ = ["BadRow", "Seed", "read_seeds"]
