"""The words of job postings, in lower case."""

from extractor.locales.lists import phrases, phrases_of, set_of, table_of, word_set

# Whole labels, as in "Location: Leeds".
LABELS = {name: phrases(text) for name, text in table_of("labels.job").items()}
# Parts of class names.
CLASS_TOKENS = {
    "company": word_set("company companyname employer organization organisation org"),
    "location": word_set("location locations locality city loc place"),
    "date_posted": word_set("posted published date"),
    "employment_type": word_set("employment commitment contract type"),
    "salary": word_set("salary compensation pay wage"),
}
EMPLOYMENT_TYPES = phrases_of("jobs.employment_types")
AT = phrases_of("jobs.at")
"""Between a title and its employer."""
IN = phrases_of("jobs.in")
"""Between a title and its place."""
HIRING = phrases_of("jobs.hiring")
"""Between an employer and its title."""
ABOUT, ACTS = phrases_of("jobs.about"), phrases_of("jobs.acts")
"""Before and after the name of a company that a text speaks of: "About Acme", "Acme is"."""
EMPLOYER_FOLDERS = set_of("jobs.employer_folders")
"""In the URL of an employer's page on a board."""
OTHER_FOLDERS = set_of("jobs.other_folders")
"""In the URLs of what a board publishes beside its jobs."""
PLACES = set_of("jobs.places")
"""Large cities, regions, and each country's own name."""
LEGAL_FORMS = set_of("jobs.legal_forms")
STATES = word_set("""
    AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR RI SC
    SD TN TX UT VT VA WA WV WI WY PA MD AB BC MB NB NL NS ON QC SK NSW VIC QLD UK US USA UAE
""")
"""After a town."""
REMOTE = phrases_of("jobs.remote")

# Whole words, except in Chinese, Japanese and Korean.
PERIODS = {name: frozenset(phrases(text)) for name, text in table_of("salary.periods").items()}
# The French year and the Danish hour, which are also English words.
PERIODS_AFTER_PER = {word: name for name, text in table_of("salary.after_per").items() for word in phrases(text)}
UP_TO = phrases_of("salary.up_to")
FROM = phrases_of("salary.from")
OR_MORE = phrases_of("salary.or_more")
COUNTED = phrases_of("salary.counted")
"""After a small number, these count working time or payments, and the period after them is not the pay's."""
LARGE_UNITS = dict.fromkeys(phrases_of("salary.hundred_thousand"), 100_000)
LARGE_UNITS |= dict.fromkeys(phrases_of("salary.million"), 1_000_000)
RANGE = set_of("salary.range")
# Sums in a posting that are not the pay.
NOT_PAY = phrases_of("salary.not_pay")
PERKS, PLUS = phrases_of("salary.perks"), phrases_of("salary.plus")
"""After a sum, the first make it no pay, unless one of the second comes between."""
NOT_PERIODS = phrases_of("salary.not_periods")
"""How often pay is handed out, and periods that have no name in the schema."""
MAXIMUM = set_of("salary.maximum")

APPLY = phrases_of("jobs.apply")
SECTIONS = phrases_of("jobs.sections")
# Beginnings of words that show that a page is about jobs.
TOPIC = phrases_of("jobs.topic")
# Words in the heading of a list of jobs, and not in a job's title.
LIST_HEADINGS = phrases_of("jobs.list_headings")
