"""Cookie dialogs, in lower case: whole button labels, and stems to look for inside a text."""

from extractor.locales.lists import phrases_of

REJECT = phrases_of("consent.reject")

ACCEPT = phrases_of("consent.accept")

TOPICS = phrases_of("consent.topics")

# On the button that closes a newsletter dialog.
CLOSE = phrases_of("consent.close")

# A label that holds a known answer and one of these opens something, or agrees to something else.
DETOURS = phrases_of("consent.detours")

NEVER = phrases_of("consent.never")
