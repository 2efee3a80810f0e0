"""Words for telling a page's own text and its list of entries from what stands around them. All in lower case."""

from extractor.locales.lists import phrases_of, set_of

# Headings above teasers that are beside the point of the page.
RELATED = phrases_of("entries.related")
# Path segments of pages that list entries, or that are not entries at all.
NOT_ENTRIES = set_of("entries.not_entries")
# The text of a link that only repeats the title's link.
READ_ON = phrases_of("entries.read_on")

BY = phrases_of("articles.by")
OTHER_CREDITS = phrases_of("articles.other_credits")
"""Before the names of those who did not write the text."""
ACCOUNTS = set_of("articles.accounts")
"""What a publishing system gives as the author when it knows none."""
AND = set_of("articles.and")
NAME_PARTICLES = set_of("articles.name_particles")
UPDATED = phrases_of("articles.updated")
PUBLISHED = phrases_of("articles.published")
ROLES = phrases_of("articles.roles")
"""Words that make a part of a byline a post and not a name: "Ann Lee, Science Editor"."""
AGENCIES = set_of("articles.agencies")
"""Authors whose name is one word, in any case."""
AUTHOR_FOLDERS = set_of("articles.author_folders")
"""In the URL of an author's own page."""
AFTER_NAME = phrases_of("articles.after_name")
"""These sign a name that stands before them."""
ADVERTS = set_of("listings.card_words.sponsored")

INGREDIENT_HEADINGS = phrases_of("recipes.ingredient_headings")
"""How the heading over a recipe's ingredients begins."""
