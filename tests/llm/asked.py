"""Questions put to a client, with everything that it reports collected."""

import asyncio
from collections import Counter

from extractor.chain.options import Options
from extractor.llm.budget import MemoryLedger
from extractor.llm.client import ModelClient
from extractor.llm.question import Question
from tests.llm.scripted import ScriptedModel

SCHEMA = {"type": "object"}
SYSTEM = {"role": "system", "content": "Echo."}


class Asked:
    """Asks each text at once. `answers` has each reply or error."""

    def __init__(self, model, texts, ledger=None, folder="", **settings):
        settings = {f"EXTRACTOR_LLM_{name.upper()}": value for name, value in settings.items()}
        config = Options({"EXTRACTOR_STATE_DIR": folder, **model.settings, **settings}).model
        self.stats, self.events, self.ledger = Counter(), [], ledger or MemoryLedger()
        client = ModelClient(
            config,
            self.ledger,
            lambda name, amount: self.stats.update({name: amount}),
            lambda *e: self.events.append(e),
        )
        questions = [
            Question([SYSTEM, {"role": "user", "content": f'"""\n{text}\n"""'}], SCHEMA, 100) for text in texts
        ]

        async def ask():
            answers = await asyncio.gather(*(client.ask("a.example", q) for q in questions), return_exceptions=True)
            await client.close()
            return answers

        self.answers = asyncio.run(ask())


def echo(**options):
    return ScriptedModel(lambda text: {"text": text}, **options)


def texts(count):
    return [f"t{number}" for number in range(count)]
