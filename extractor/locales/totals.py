"""How pages state the size of a list. Words are in lower case."""

from extractor.locales.lists import phrases_of, set_of

RESULTS = set_of("totals.results")
OF = set_of("totals.of")
# May stand around the count without changing its meaning.
AROUND = set_of("totals.around")
# A count that goes on to name the search: "120 results for kettle".
FOR = set_of("totals.for")
NOT_SUBJECTS = set_of("totals.not_subjects")
CJK_UNITS = phrases_of("totals.unspaced.units")
CJK_TOTAL = phrases_of("totals.unspaced.total")
CJK_NOT_A_TOTAL = phrases_of("totals.unspaced.not_a_total")
SHOWING = set_of("totals.showing")

# "No products" and "no workshops found" say that a list is empty, and so does a whole phrase of EMPTY.
NONE = set_of("empty.none")
FOUND = set_of("empty.found")
EMPTY = phrases_of("empty.phrases")
OTHER_LISTS = phrases_of("empty.other_lists")
TROUBLE = phrases_of("empty.trouble")
