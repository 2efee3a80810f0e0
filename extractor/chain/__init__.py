"""The reading ladder: learned rules, then structured data and the built-in readers, then a model."""

from extractor.chain.chain import Ladder, build_ladder
from extractor.chain.examples import Example, load_examples
from extractor.chain.options import DEFAULTS

__all__ = ["DEFAULTS", "Example", "Ladder", "build_ladder", "load_examples"]
