"""The bytes of a file that a user named, unpacked and within the limits."""

import codecs
import gzip
import hashlib
import io
import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

import webencodings

from dataset.errors import InputError
from dataset.io.extensions import READ, Format, format_of

MAX_BYTES_AT_ONCE = 4 * 2**30
"""Of a file that is read whole, or of one line of a file that is not."""
MAX_PACKING = 250
"""Catalogues shrink 5 to 30 times, and a bomb about 1,000 times."""
_ALWAYS_UNPACKED = 64 * 2**20
_BLOCK_BYTES = 4 * 2**20
_GZIP_MAGIC = b"\x1f\x8b"


@dataclass(frozen=True)
class InputFile:
    """A file on disk, or a downloaded one. It can be read any number of times."""

    name: str
    format: Format
    stored: Path | bytes
    encoding: str = "utf-8"

    @classmethod
    def of(cls, location: str | os.PathLike[str], encoding: str = "utf-8") -> Self:
        try:
            "x".encode(encoding)
        except (LookupError, ValueError):
            raise InputError(f"{encoding!r} is not an encoding, such as windows-1252") from None
        if is_url(location):
            from dataset.io.download import download

            return cls(*download(str(location), MAX_BYTES_AT_ONCE), encoding)
        path = Path(location).expanduser()
        if not path.is_file():
            problem = "is a folder, not a file" if path.is_dir() else "no such file"
            raise InputError(f"{path}: {problem}")
        return cls(str(path), format_of(path, READ), path, encoding)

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
                    self.check_packing(packed, stream.tell())
                    yield block
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise InputError(f"{self.name} is not a whole gzip file: {error}") from error

    def read(self) -> bytearray:
        return self._joined(self.blocks())

    def read_text(self) -> bytearray:
        """The whole text, in UTF-8."""
        return self._joined(map(str.encode, self._texts()))

    def lines(self) -> Iterator[str]:
        """The text's lines, without their ends, a block at a time."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        unfinished: list[str] = []
        for text in self._texts():
            first, *others = newlines.decode(text).split("\n")
            unfinished.append(first)
            self._check_size(sum(map(len, unfinished)))
            if others:
                yield "".join(unfinished)
                yield from others[:-1]
                unfinished = others[-1:]
        yield "".join(unfinished)

    def check_packing(self, packed: int, unpacked: int) -> None:
        if unpacked > max(_ALWAYS_UNPACKED, MAX_PACKING * packed):
            raise InputError(f"{self.name} unpacks to more than {MAX_PACKING} times its size")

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

    def _joined(self, blocks: Iterable[bytes]) -> bytearray:
        self._check_size(self.stored.stat().st_size if isinstance(self.stored, Path) else 0)
        content = bytearray()
        for block in blocks:
            content += block
            self._check_size(len(content))
        return content

    def _check_size(self, size: int) -> None:
        if size > MAX_BYTES_AT_ONCE:
            raise InputError(
                f"{self.name} holds more than {MAX_BYTES_AT_ONCE // 2**30} GiB in one piece; "
                "split it, or save it as JSON lines"
            )


def is_url(location: object) -> bool:
    return isinstance(location, str) and location.lower().startswith(("http://", "https://"))
