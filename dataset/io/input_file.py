"""The bytes of a file that a user named or linked to, decompressed and within the limits."""

import codecs
import gzip
import hashlib
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import Self
from urllib.parse import unquote, urlsplit

import webencodings

from dataset.errors import InputError

MAX_BYTES_AT_ONCE = 4 * 2**30
"""Of a file that is read whole, or of one line of a file that is not."""
MAX_COMPRESSION_RATIO = 250
"""Catalogues shrink 5 to 30 times, and a bomb about 1,000 times."""
_UNCHECKED_BYTES = 64 * 2**20
_BLOCK_BYTES = 4 * 2**20
_TIMEOUT_SECONDS = 60
_SPLIT_IT = "split it, or save it as JSON lines"
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class InputFile:
    """A file on disk, or a downloaded one. It can be read any number of times."""

    name: str
    extension: str
    stored: Path | bytes
    encoding: str = "utf-8"
    media_type: str = ""
    """A download's Content-Type."""

    @classmethod
    def of(cls, location: str | os.PathLike[str], encoding: str = "utf-8") -> Self:
        try:
            "x".encode(encoding)
        except LookupError, ValueError:
            raise InputError(f"{encoding!r} is not an encoding, such as windows-1252") from None
        if is_url(location):
            return cls._download(str(location), encoding)
        path = Path(location).expanduser()
        if not path.is_file():
            problem = "is a folder, not a file" if path.is_dir() else "no such file"
            raise InputError(f"{path}: {problem}")
        return cls(str(path), extension(path), path, encoding)

    @classmethod
    def _download(cls, url: str, encoding: str) -> Self:
        """The name omits the URL's login and query, which may be secret."""
        import requests

        try:
            address = urlsplit(url)
        except ValueError as error:
            raise InputError("the file's address cannot be parsed") from error
        name = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
        agent = {"User-Agent": f"Shelfbridge/{version('shelfbridge')}"}
        try:
            with requests.get(url, headers=agent, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
                if not reply.ok:
                    raise InputError(f"{name} answered {reply.status_code} {reply.reason}")
                length = reply.headers.get("Content-Length", "")
                _check_size(name, int(length) if length.isdecimal() else 0, "download it first")
                body = _joined(name, reply.iter_content(2**20), "download it first")
        except requests.RequestException as error:
            raise InputError(f"{name} could not be downloaded: {type(error).__name__}") from None
        suffix = extension(PurePath(unquote(address.path)))
        return cls(name, suffix, bytes(body), encoding, reply.headers.get("Content-Type", ""))

    @property
    def short_name(self) -> str:
        """Without the folders, which are nobody else's business."""
        return self.stored.name if isinstance(self.stored, Path) else self.name

    def sha256(self) -> str:
        with self._open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def blocks(self) -> Iterator[bytes]:
        with self._open() as file:
            packed = file.seek(0, os.SEEK_END)
            file.seek(0)
            is_gzip = file.read(2) == _GZIP_MAGIC
            file.seek(0)
            stream = gzip.GzipFile(fileobj=file) if is_gzip else file
            try:
                for block in iter(partial(stream.read, _BLOCK_BYTES), b""):
                    self.check_compression(packed, stream.tell())
                    yield block
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise InputError(f"{self.name} is not a whole gzip file: {error}") from error

    def read(self) -> bytearray:
        return self._read_whole(self.blocks())

    def read_text(self) -> bytearray:
        """The whole text, in UTF-8."""
        return self._read_whole(map(str.encode, self._texts()))

    def lines(self) -> Iterator[str]:
        """The text's lines, without their ends, a block at a time."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        unfinished: list[str] = []
        for text in self._texts():
            first, *others = newlines.decode(text).split("\n")
            unfinished.append(first)
            _check_size(self.name, sum(map(len, unfinished)))
            if others:
                yield "".join(unfinished)
                yield from others[:-1]
                unfinished = others[-1:]
        yield "".join(unfinished)

    def check_compression(self, packed: int, unpacked: int) -> None:
        if unpacked > max(_UNCHECKED_BYTES, MAX_COMPRESSION_RATIO * packed):
            raise InputError(
                f"{self.name} unpacks to more than {MAX_COMPRESSION_RATIO} times its size"
            )

    def _texts(self) -> Iterator[str]:
        line, stated = 1, webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        try:
            for text in webencodings.iter_decode(self.blocks(), stated, "strict")[0]:
                line += text.count("\n")
                yield text
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{self.name}, line {line}: not {self.encoding.upper()} text; save the file as "
                "UTF-8, or import it with its --encoding, such as windows-1252"
            ) from error

    def _open(self) -> io.BufferedReader | io.BytesIO:
        return self.stored.open("rb") if isinstance(self.stored, Path) else io.BytesIO(self.stored)

    def _read_whole(self, blocks: Iterable[bytes]) -> bytearray:
        _check_size(self.name, self.stored.stat().st_size if isinstance(self.stored, Path) else 0)
        return _joined(self.name, blocks)


def extension(path: PurePath) -> str:
    """In lower case, and without a final .gz."""
    return PurePath(path.name.lower().removesuffix(".gz")).suffix


def is_url(location: object) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))


def _joined(name: str, blocks: Iterable[bytes], advice: str = _SPLIT_IT) -> bytearray:
    content = bytearray()
    for block in blocks:
        content += block
        _check_size(name, len(content), advice)
    return content


def _check_size(name: str, size: int, advice: str = _SPLIT_IT) -> None:
    if size > MAX_BYTES_AT_ONCE:
        limit = MAX_BYTES_AT_ONCE // 2**30
        raise InputError(f"{name} holds more than {limit} GiB in one piece; {advice}")
