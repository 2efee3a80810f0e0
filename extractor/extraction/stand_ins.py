"""Cards that an earlier run emitted in place of pages that it could not read."""

from __future__ import annotations

from pydantic import BaseModel

from extractor.extraction.keys import Keys
from extractor.extractors.result import Record
from extractor.state.rerun import Rerun


def stand_ins(rerun: Rerun, schema: type[BaseModel] | None) -> dict[str, int]:
    """The key of each, by the URL of its page."""
    if not (rerun.earlier and schema):
        return {}
    tasks = (task for task in rerun.undone() if task.card_sent)
    return {task.url: Keys(schema, task.site).of([Record(task.card)])[0] for task in tasks if task.card}
