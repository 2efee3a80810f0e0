"""The extractor chain: learned rules, then structured data and the built-in readers, then a model."""

from extractor.chain.chain import ExtractorChain
from extractor.chain.examples import Example, load_examples
from extractor.chain.options import DEFAULTS

__all__ = ["DEFAULTS", "Example", "ExtractorChain", "load_examples"]
