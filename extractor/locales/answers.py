"""How pages write yes and no."""

from extractor.locales.lists import set_of, word_set

YES = set_of("answers.yes") | word_set("y true 1 ✓ ✔ ✅")
NO = set_of("answers.no") | word_set("n false 0 ✗ ✘ ❌")
