"""Real Redis, PostgreSQL and S3 servers on loopback. `scripts/install-test-servers` installs them."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.support.crawls import ROOT, environment, wait_until


def find_program(name):
    """Without it the test is skipped, except in CI."""
    folders = [*Path("/usr/lib/postgresql").glob("*/bin"), *sorted(ROOT.glob(".tools/*/bin"))]
    places = [os.environ.get("PATH", ""), *map(str, folders)]
    if found := shutil.which(name, path=os.pathsep.join(places)):
        return found
    leave_out = pytest.fail if os.environ.get("CI") else pytest.skip
    return leave_out(f"{name} is not installed: run scripts/install-test-servers")


def free_ports(count):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


class Server:
    """A process that logs to a file in its folder."""

    def __init__(self, folder, command, env=None, **account):
        folder.mkdir(parents=True, exist_ok=True)
        self._account = account
        self.folder, self._command, self._env = folder, list(map(str, command)), env or environment()
        self.start()

    def start(self):
        with (self.folder / "server.log").open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self._command, cwd=self.folder, env=self._env, **streams, **self._account)
        try:
            wait_until(self._is_up)
        except BaseException:
            self.stop()
            raise

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "server.log").read_text()[-3000:]
        return self.answers()

    def answers(self):
        raise NotImplementedError

    def stop(self):
        self.process.kill()
        self.process.wait()


class RedisServer(Server):
    """What it has answered survives `stop` and `start`."""

    PASSWORD = "hush-redis-4711"

    def __init__(self, folder):
        from redis import Redis

        (self.port,) = free_ports(1)
        self.url = f"redis://:{self.PASSWORD}@127.0.0.1:{self.port}/0"
        self.client = Redis.from_url(self.url)
        command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]
        super().__init__(
            folder, [*command, "--requirepass", self.PASSWORD, "--appendonly", "yes", "--appendfsync", "no"]
        )

    def answers(self):
        from redis import RedisError

        with suppress(RedisError):
            return self.client.ping()
        return False


class PostgresServer(Server):
    """PostgreSQL refuses to run as root, so root runs it as "nobody", in a folder that this user can reach."""

    PASSWORD = "hush:pg@47/11%"

    def __init__(self):
        programs, folder = Path(find_program("initdb")).resolve().parent, Path(tempfile.mkdtemp(prefix="extractor-pg-"))
        (folder / "password").write_text(self.PASSWORD)
        account = {"user": "nobody", "group": 65534, "extra_groups": []} if os.getuid() == 0 else {}
        if account:
            shutil.chown(folder, "nobody")
            (folder / "password").chmod(0o644)
        options = ["--username=tester", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        subprocess.run(
            [programs / "initdb", "--no-sync", *options, "data"], cwd=folder, env=environment(), check=True, **account
        )
        (self.port,) = free_ports(1)
        options = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", "fsync=off"]
        super().__init__(folder, [programs / "postgres", "-D", "data", *options], **account)

    def url(self, database="postgres"):
        return f"postgresql://tester:{quote(self.PASSWORD, safe='')}@127.0.0.1:{self.port}/{database}"

    def answers(self):
        import psycopg

        with suppress(psycopg.OperationalError):
            psycopg.connect(self.url()).close()
            return True
        return False

    def new_database(self):
        """Its URL."""
        import psycopg

        name = f"t{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def stop(self):
        """SIGKILL would leave its other processes running."""
        self.process.send_signal(signal.SIGINT)
        self.process.wait()


class S3Server(Server):
    """SeaweedFS, with users who may read and write, only read, and only write. The one of `client` may do all."""

    KEY, SECRET = "WRITERKEY4711", "hush/s3+4711"
    READER, BLIND_WRITER = "READERKEY4711", "BLINDKEY4711"

    def __init__(self, folder):
        import boto3
        from botocore.config import Config

        program = find_program("weed")
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.url = f"http://127.0.0.1:{ports['s3.port']}"
        self.env = {
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": self.KEY,
            "AWS_SECRET_ACCESS_KEY": self.SECRET,
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        }
        keys = {"aws_access_key_id": "ADMINKEY4711", "aws_secret_access_key": self.SECRET}
        config = Config(retries={"total_max_attempts": 1}, proxies={})
        self.client = boto3.client("s3", endpoint_url=self.url, region_name="us-east-1", config=config, **keys)
        rights = {"ADMINKEY4711": ["Admin"], self.KEY: ["Read", "Write", "List"], self.READER: ["Read", "List"]}
        rights[self.BLIND_WRITER] = ["Write"]
        users = [
            {"name": key, "credentials": [{"accessKey": key, "secretKey": self.SECRET}], "actions": actions}
            for key, actions in rights.items()
        ]
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "users.json").write_text(json.dumps({"identities": users}))
        options = ports | {"dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "s3.config": "users.json"}
        options |= {"master.telemetry": "false", "master.volumeSizeLimitMB": 16, "volume.max": 30}
        options["s3.port.iceberg"] = 0
        super().__init__(folder, [program, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())])

    def answers(self):
        from botocore.exceptions import BotoCoreError, ClientError

        with suppress(BotoCoreError, ClientError):
            self.client.create_bucket(Bucket="feeds")
        with suppress(BotoCoreError, ClientError):
            return self.client.put_object(Bucket="feeds", Key="ready", Body=b"yes")
        return False

    def objects(self, prefix):
        """Those of the bucket "feeds", by name."""
        listed = self.client.list_objects_v2(Bucket="feeds", Prefix=prefix).get("Contents", [])
        return {one["Key"]: self.client.get_object(Bucket="feeds", Key=one["Key"])["Body"].read() for one in listed}
