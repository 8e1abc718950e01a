"""Pages over real HTTP, on this machine only."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: Mapping[str, str | None] = field(default_factory=dict)
    """None takes a usual header away."""


Site = Callable[[str, Message], Reply]
"""Answers a request, given its path with the query or the posted form, and its headers."""


def static_site(pages: Mapping[str, str]) -> Site:
    return lambda path, _: Reply(pages[path].encode()) if path in pages else Reply(status=404)


@contextmanager
def serving(site: Site, host: str = "127.0.0.1") -> Iterator[str]:
    """Serve on a free loopback port, and give the base URL."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            self._send(site(self.path, self.headers))

        def do_POST(self) -> None:
            form = self.rfile.read(int(self.headers["Content-Length"])).decode()
            self._send(site(f"{self.path}?{form}", self.headers))

        def _send(self, reply: Reply) -> None:
            self.send_response(reply.status)
            usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(reply.body)}
            for name, value in {**usual, **reply.headers}.items():
                if value is not None:
                    self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(reply.body)

        def log_message(self, format: str, *args: object) -> None:
            """Requests are the crawler's to report."""

    with ThreadingHTTPServer((host, 0), Handler) as server:
        Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()
