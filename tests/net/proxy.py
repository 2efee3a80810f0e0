"""A forward proxy on loopback that asks for a password, and serves loopback alone."""

import base64
import http.client
from urllib.parse import urlsplit

from tests.support.site import Reply, Site


class Proxy(Site):
    def __init__(self, name):
        super().__init__({})
        self.name = name
        self.address = self.origin.replace("//", "//user:s3cret%40@")

    def answer(self, asked):
        if asked.headers["Proxy-Authorization"] != "Basic " + base64.b64encode(b"user:s3cret@").decode():
            return Reply(status=407, headers={"Proxy-Authenticate": 'Basic realm="proxy"'})
        target = urlsplit(asked.target)
        if target.hostname != "127.0.0.1":
            return Reply(status=403)
        connection = http.client.HTTPConnection(target.netloc, timeout=20)
        headers = {name: value for name, value in asked.headers.items() if not name.lower().startswith("proxy-")}
        connection.request(asked.method, f"{target.path}?{target.query}", asked.body, headers | {"Via": self.name})
        answer = connection.getresponse()
        reply = Reply(answer.read(), answer.status, answer.headers["Content-Type"])
        connection.close()
        return reply
