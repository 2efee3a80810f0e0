"""Word lists are written as plain text, which is easier to read and to extend than quoted strings."""


def word_set(text: str) -> frozenset[str]:
    """The words between white space."""
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """The phrases between "|" and line ends, in order."""
    found = (phrase.strip() for line in text.splitlines() for phrase in line.split("|"))
    return tuple(dict.fromkeys(filter(None, found)))
