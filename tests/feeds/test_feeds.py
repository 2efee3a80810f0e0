"""The exporters under Scrapy's own feed machinery: in batches, gzipped, to files and to S3."""

import gzip
import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pyarrow.parquet as pq

SPIDER = """
import scrapy
from extractor.feeds import FEED_EXPORTERS
from extractor.schemas import Product

class Teas(scrapy.Spider):
    name = "teas"
    schema = Product
    custom_settings = {"FEED_EXPORTERS": FEED_EXPORTERS}

    async def start(self):
        for number in range(5):
            yield Product(name=f"Tea {number}").model_dump(mode="json") | {"_meta": {}}
"""
NAMES_IN = {
    "jsonl": lambda data: [json.loads(line)["name"] for line in data.splitlines()],
    "csv": lambda data: [line.split(",")[0] for line in data.decode().splitlines()[1:]],
    "xlsx": lambda data: [cell.value for cell in openpyxl.load_workbook(io.BytesIO(data)).active["A"][1:]],
    "parquet": lambda data: pq.read_table(io.BytesIO(data))["name"].to_pylist(),
}


class Bucket(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_PUT(self):
        self.server.objects[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass


def test_batches_gzip_and_s3(tmp_path):
    (tmp_path / "teas.py").write_text(SPIDER)
    feeds = {}
    for form in NAMES_IN:
        options = {"format": form, "batch_item_count": 3}
        feeds[f"%(batch_id)d.{form}"] = options
        feeds[f"s3://teas/%(batch_id)d.{form}.gz"] = options | {
            "postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]
        }
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        server.objects = {}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        settings = {
            "FEEDS": json.dumps(feeds),
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "AWS_ACCESS_KEY_ID": "key",
            "AWS_SECRET_ACCESS_KEY": "secret",
            "TELNETCONSOLE_ENABLED": 0,
            "REMOTE_CONTROL_ENABLED": 0,
        }
        command = [sys.executable, "-m", "scrapy", "runspider", "teas.py", *(f"-s{k}={v}" for k, v in settings.items())]
        env = {"PYTHONPATH": os.pathsep.join(sys.path), "AWS_EC2_METADATA_DISABLED": "true"}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, check=True)
        server.shutdown()
    assert "Traceback" not in done.stderr
    for form, names_in in NAMES_IN.items():
        for batch, names in ((1, ["Tea 0", "Tea 1", "Tea 2"]), (2, ["Tea 3", "Tea 4"])):
            assert names_in((tmp_path / f"{batch}.{form}").read_bytes()) == names
            assert names_in(gzip.decompress(server.objects[f"/teas/{batch}.{form}.gz"])) == names
