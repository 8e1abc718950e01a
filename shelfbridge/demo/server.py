"""Pages over real HTTP, on this machine only."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)


Site = Callable[[str, Message], Reply]
"""Answers a request, given its path with the query, and its headers."""


def static_site(pages: Mapping[str, str]) -> Site:
    return lambda path, _: Reply(pages[path].encode()) if path in pages else Reply(status=404)


@contextmanager
def serving(site: Site) -> Iterator[str]:
    """Serve on a free loopback port, and give the base URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            reply = site(self.path, self.headers)
            self.send_response(reply.status)
            usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(reply.body)}
            for name, value in {**usual, **reply.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

        def log_message(self, format: str, *args: object) -> None:
            """Requests are the crawler's to report."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
