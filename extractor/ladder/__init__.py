"""The reading ladder: learned rules, then structured data and the built-in readers, then a model."""

from extractor.ladder.examples import Example, load_examples
from extractor.ladder.ladder import Ladder, build_ladder
from extractor.ladder.options import DEFAULTS

__all__ = ["DEFAULTS", "Example", "Ladder", "build_ladder", "load_examples"]
