"""The model as a judge among slots, for the fields that matching left in doubt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from extractor.llm import prompts
from extractor.llm.client import ModelClient
from extractor.llm.errors import BadReply
from extractor.slots.matching import CONFIDENT, Candidate, Match

MAX_CALLS = 3
"""For one template."""
_MAX_OPTIONS = 5
_MAX_WITH_SPARE = 10
_MAX_SHOWN = 60
_SUPPORTED = 0.25
"""A choice that scores less has only the model's word for it."""


def questions_for(matches: Sequence[Match], calls: int) -> list[list[Match]]:
    """The fields in doubt, one to a call while calls last: that is what a small model does best."""
    doubtful = [one for one in matches if one.is_in_doubt]
    calls -= calls > 1  # One is kept for `confirmed`.
    return [doubtful[start::calls] for start in range(min(calls, len(doubtful)))]


async def choose(client: ModelClient, site: str, subject: str, matches: Sequence[Match]) -> list[Match]:
    """The matches with the model's choices, by one call. Raises ModelError."""
    options = [_options(one) for one in matches]
    shown = [
        (one.wanted.spec, {text: _caption(option) for text, option in own.items()})
        for one, own in zip(matches, options, strict=True)
    ]

    def is_valid(answer: Any) -> bool:
        pairs = zip(matches, options, strict=True)
        return isinstance(answer, dict) and all(
            answer.get(one.wanted.spec.key, "") in (*own, None) for one, own in pairs
        )

    if not is_valid(answer := await client.ask(site, prompts.about_slots(subject, shown), keep=is_valid)):
        raise BadReply("the model chose none of the values that it was offered")
    return [_with_choice(one, own.get(answer[one.wanted.spec.key])) for one, own in zip(matches, options, strict=True)]


async def confirmed(client: ModelClient, site: str, subject: str, answers: Sequence[Match]) -> list[Match]:
    """The answers that a second call bears out. Raises ModelError.

    A small model picks something from any list, also where the page lacks the field. So it must make the same choice
    from the list in reverse; and where nothing on the page speaks for its choice, it must find none without it.
    """
    controls = [control for control in map(_control, answers) if control.others]
    again = {one.wanted: one.chosen for one in await choose(client, site, subject, controls)} if controls else {}
    return [one for one in answers if again.get(one.wanted) is (one.chosen if _is_supported(one) else None)]


def _is_supported(answer: Match) -> bool:
    return answer.chosen is not None and answer.chosen.score >= _SUPPORTED


def _control(answer: Match) -> Match:
    offered = sorted(_options(answer).values(), key=lambda one: -one.score)
    if _is_supported(answer):
        rest = offered[::-1]
    else:
        rest = [one for one in offered if answer.chosen and not one.slot.overlaps(answer.chosen.slot)]
    return Match(answer.wanted, None, rest[:_MAX_OPTIONS], rest[_MAX_OPTIONS:])


def _options(match: Match) -> dict[str, Candidate]:
    """By the text that stands for each, from one item where that can be."""
    candidates = [*filter(None, [match.chosen]), *match.others][:_MAX_OPTIONS] + list(match.spare)
    item = max(candidates[0].slot.sample, key=lambda index: sum(index in one.slot.values for one in candidates))
    options: dict[str, Candidate] = {}
    for one in candidates:
        text = one.slot.values[item].text if item in one.slot.values else one.slot.examples[0]
        options.setdefault(text[:_MAX_SHOWN].strip(), one)
    return dict(islice(options.items(), _MAX_WITH_SPARE))


def _caption(candidate: Candidate) -> str:
    slot = candidate.slot
    return slot.any_label or ("Heading" if "h1" in slot.tags else slot.hint or " ".join(slot.marks[:1]))


def _with_choice(match: Match, choice: Candidate | None) -> Match:
    """A model's "none of these" does not outweigh a slot that scored well."""
    if choice is None and match.chosen and match.chosen.score >= CONFIDENT:
        return match
    others = [one for one in (match.chosen, *match.others) if one and one is not choice]
    return replace(match, chosen=choice, others=others)
