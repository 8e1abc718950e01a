"""A file from an http or https address that the user gave."""

from importlib.metadata import version
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

import requests

from dataset.errors import InputError
from dataset.io.extensions import READ, Format, extension

_SILENCE_SECONDS = 60
_FORMAT_BY_MEDIA_TYPE = {
    "spreadsheet": Format.EXCEL,
    "ms-excel": Format.EXCEL,
    "parquet": Format.PARQUET,
    "json": Format.JSON,
    "xml": Format.XML,
    "csv": Format.CSV,
    "tab-separated": Format.TSV,
    "text/plain": Format.CSV,
}


def download(url: str, max_bytes: int) -> tuple[str, Format, bytes]:
    """The file's name, format and bytes. The name omits login and query, which may be secret."""
    try:
        address = urlsplit(url)
    except ValueError as error:
        raise InputError("the file's address cannot be parsed") from error
    name = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"
    headers = {"User-Agent": f"Shelfbridge/{version('shelfbridge')}"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=_SILENCE_SECONDS) as response:
            if not response.ok:
                raise InputError(f"{name} answered {response.status_code} {response.reason}")
            file_format = _format(name, response.headers.get("Content-Type", "").lower())
            return name, file_format, _body(name, response, max_bytes)
    except requests.RequestException as error:
        raise InputError(f"{name} could not be downloaded: {type(error).__name__}") from None


def _format(name: str, media_type: str) -> Format:
    if "text/html" in media_type and not _named_format(name):
        raise InputError(f"{name} is a web page, not a file of products; crawl reads shops' pages")
    by_type = (found for word, found in _FORMAT_BY_MEDIA_TYPE.items() if word in media_type)
    if file_format := _named_format(name) or next(by_type, None):
        return file_format
    raise InputError(f"{name}: neither its name nor its type, {media_type!r}, tells its format")


def _named_format(name: str) -> Format | None:
    return READ.get(extension(PurePosixPath(unquote(urlsplit(name).path))))


def _body(name: str, response: requests.Response, max_bytes: int) -> bytes:
    too_large = InputError(f"{name} holds more than {max_bytes // 2**30} GiB; download it first")
    announced = response.headers.get("Content-Length", "")
    if announced.isdecimal() and int(announced) > max_bytes:
        raise too_large
    body = bytearray()
    for block in response.iter_content(2**20):
        body += block
        if len(body) > max_bytes:
            raise too_large
    return bytes(body)
