"""Learning, applying and checking rules. Pure: no Scrapy, no I/O.

A teacher's `Reading` goes into `learn`, which gives a `RuleSet`. `apply` reads further pages with it, and raises
`Drift` instead of giving a doubtful item. `learn_json` and `apply_json` do the same for a site's own data.
"""

from extractor.rules.drift import Drift
from extractor.rules.examples import lesson_from_values
from extractor.rules.html.applying import apply
from extractor.rules.json.applying import apply_json, json_records
from extractor.rules.json.learning import learn_json
from extractor.rules.learning.examples import learn
from extractor.rules.pinning import pin, selector_path
from extractor.rules.ruleset import RuleSet
from extractor.values.conversions import convert

__all__ = [
    "Drift",
    "RuleSet",
    "apply",
    "apply_json",
    "convert",
    "json_records",
    "learn",
    "learn_json",
    "lesson_from_values",
    "pin",
    "selector_path",
]
