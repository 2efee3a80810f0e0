"""A loopback endpoint for Apprise's json:// URLs."""

import json

from tests.support.site import Reply


class Receiver:
    TOKEN = "hush-token-4711"

    def __init__(self, serve, status=200):
        self._site = serve({"*": Reply("ok", status)})
        self.url = self._site.url(f"/{self.TOKEN}").replace("http://", "json://")

    @property
    def messages(self):
        """Each with its `title`, `message` and `type`."""
        return [json.loads(asked.body) for asked in self._site.log]
