"""The words of job postings, in lower case."""

from extractor.locales.lists import phrases, phrases_of, set_of, table_of, word_set

# Whole labels, as in "Location: Leeds".
LABELS = {name: phrases(text) for name, text in table_of("labels.job").items()}
# Parts of class names.
CLASS_TOKENS = {
    "company": word_set("company employer organization organisation"),
    "location": word_set("location locations city loc place"),
    "date_posted": word_set("posted published date"),
    "employment_type": word_set("employment commitment contract type"),
    "salary": word_set("salary compensation pay wage"),
}
EMPLOYMENT_TYPES = phrases_of("jobs.employment_types")
AT = phrases_of("jobs.at")
"""Between a title and its employer."""
LEGAL_FORMS = set_of("jobs.legal_forms")
REMOTE = phrases_of("jobs.remote")

# Whole words, except in Chinese, Japanese and Korean.
PERIODS = {name: frozenset(phrases(text)) for name, text in table_of("salary.periods").items()}
# The French year and the Danish hour, which are also English words.
PERIODS_AFTER_PER = {"an": "year", "time": "hour"}
UP_TO = phrases_of("salary.up_to")
FROM = phrases_of("salary.from")
RANGE = set_of("salary.range")
# Sums in a posting that are not the pay.
NOT_PAY = phrases_of("salary.not_pay")

APPLY = phrases_of("jobs.apply")
SECTIONS = phrases_of("jobs.sections")
# Beginnings of words that show that a page is about jobs.
TOPIC = phrases_of("jobs.topic")
# Words in the heading of a list of jobs, and not in a job's title.
LIST_HEADINGS = phrases_of("jobs.list_headings")
