"""A job's SQLite file and a Redis database as text that depends on neither's version, nor on the user's folder."""

import json
import sqlite3
from contextlib import closing

from tests.release.project import FOLDER


def dump_sqlite(path, folder):
    with closing(sqlite3.connect(path)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        lines = ["PRAGMA journal_mode = WAL;", *connection.iterdump(), f"PRAGMA user_version = {version};", ""]
    return "\n".join(lines).replace(str(folder), FOLDER)


def load_sqlite(text, path, folder):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(text.replace(FOLDER, str(folder).replace("'", "''")))


def dump_redis(client, folder, seconds_back):
    """One command a line, with bytes as Latin-1. Redis has its own clock, whose times are set back."""

    def earlier(number):
        return repr(float(number) - seconds_back if float(number) > 1e9 else float(number)).encode()

    lines = []
    for key in sorted(client.keys()):
        if client.pttl(key) >= 0:  # a lock or a pause, which would have run out since
            continue
        match client.type(key):
            case b"hash":
                fields = client.hgetall(key)
                fields |= {name: earlier(fields[name]) for name in (b"pulse", b"truce") if name in fields}
                commands = [(b"HSET", key, *pair) for pair in fields.items()]
            case b"zset":
                scores = client.zrange(key, 0, -1, withscores=True)
                commands = [(b"ZADD", key, earlier(score), member) for member, score in scores]
            case b"list":
                commands = [(b"RPUSH", key, value) for value in client.lrange(key, 0, -1)]
            case b"set":
                commands = [(b"SADD", key, *sorted(client.smembers(key)))]
            case other:
                raise ValueError(f"{key} is a {other}")
        lines += [json.dumps([part.decode("latin-1") for part in command]) + "\n" for command in commands]
    return "".join(lines).replace(str(folder), FOLDER)


def load_redis(text, client, folder):
    for line in text.splitlines():
        parts = [part.encode("latin-1").replace(FOLDER.encode(), bytes(folder)) for part in json.loads(line)]
        client.execute_command(*parts)
