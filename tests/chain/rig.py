"""A chain with everything that it reports collected."""

import asyncio
import json
from collections import Counter

from extractor.chain import ExtractorChain
from extractor.llm.budget import MemoryLedger
from extractor.overrides import Overrides
from extractor.state.sites import FileSiteStore


class Rig:
    def __init__(self, folder, schema, model=None, overrides=None, ledger=None, hold=None, **settings):
        settings = {"slots": False, "encoder": "none"} | settings
        self.folder, self.stats, self.events = folder, Counter(), []
        settings = {f"EXTRACTOR_{name.upper()}": value for name, value in settings.items()}
        self.chain = ExtractorChain(
            schema,
            {"EXTRACTOR_STATE_DIR": str(folder), **(model.settings if model else {}), **settings},
            store=FileSiteStore(folder / "sites"),
            overrides=Overrides(overrides),
            ledger=ledger or MemoryLedger(),
            count=lambda name, amount: self.stats.update({name: amount}),
            event=lambda *event: self.events.append(event),
            hold=hold,
        )
        self._runner = asyncio.Runner()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run(self.chain.close())
        self._runner.close()

    def run(self, coroutine):
        return self._runner.run(coroutine)

    def read(self, document, **options):
        return self.run(self.chain.read(document, **options))

    def read_together(self, documents):
        """Each page's reading, or its error."""

        async def everything():
            return await asyncio.gather(*map(self.chain.read, documents), return_exceptions=True)

        return self.run(everything())

    def kinds_of_event(self):
        return [kind for kind, _, _ in self.events]

    def rules_file(self):
        (path,) = self.folder.glob("sites/*/rules-*.json")
        return path

    def stored_templates(self):
        return json.loads(self.rules_file().read_text())["data"]["templates"]
