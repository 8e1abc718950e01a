"""Habits of other systems and set-ups, imitated on this one."""

import base64
import hashlib
import json
import os
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numba
import numpy as np
import pytest

from recsys.purchases.kernels.csr import compiled
from tests.support.commands import run

# A made-up network of one node, which looks tokens up in a 4 × 8 table that is stored beside it.
NETWORK = (
    "CAg6ogEKGwoBdwoJaW5wdXRfaWRzEgNvdXQiBkdhdGhlchIBZypECAQICBABQgF3ahsKCGxvY2F0aW9uEg9tb2RlbC5v"
    "bm54X2RhdGFqCwoGb2Zmc2V0EgEwag0KBmxlbmd0aBIDMTI4cAFaHQoJaW5wdXRfaWRzEhAKDggHEgoKAxIBYgoDEgFz"
    "YhsKA291dBIUChIIARIOCgMSAWIKAxIBcwoCCAhCBAoAEA0="
)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
        "vocab": {"[UNK]": 0, "stool": 1, "lamp": 2, "cushion": 3},
    },
}
MODEL = {
    "onnx/model.onnx": base64.b64decode(NETWORK),
    "onnx/model.onnx_data": np.eye(4, 8, dtype="<f4").tobytes(),
    "tokenizer.json": json.dumps(TOKENIZER).encode(),
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        content = MODEL.get(self.path.partition("/resolve/")[2].partition("/")[2], b"")
        self.send_response(200 if content else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha1(content).hexdigest()}"')
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content * (self.command == "GET"))

    def do_HEAD(self):
        self.do_GET()


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_redirected_output_is_utf8_whatever_the_code_page():
    Path("shop.csv").write_text("id,title\n1,Stool Łódź\n", encoding="utf-8")
    legacy = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert (
        "Stool Łódź"
        in run("shelfbridge", "export", "shop.csv", env=legacy, encoding="utf-8").stdout
    )


@pytest.mark.parametrize("own", ["dataset.py", "crawler/__init__.py"])
def test_a_users_module_that_hides_a_package_is_named(own):
    Path(own).parent.mkdir(exist_ok=True)
    Path(own).touch()
    assert f"{Path(own)} hides Shelfbridge's own" in python("import shelfbridge").stderr


def test_a_users_folder_of_data_does_no_harm():
    Path("dataset").mkdir()
    assert python("import shelfbridge, dataset.errors").returncode == 0


def test_kernels_run_where_no_cache_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert compiled(lambda number: number + 1)(2) == 3


def test_an_encoder_with_external_weights_loads_by_name():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        done = python(
            "from shelfbridge.encoding.encoder import CachedEncoder\n"
            "print(CachedEncoder('made/up')(['lamp']).argmax())",
            HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}",
            HF_HOME=str(Path("hub").absolute()),
        )
        hub.shutdown()
    assert done.stdout == "2\n", done.stderr
