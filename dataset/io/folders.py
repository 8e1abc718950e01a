"""Output folders that appear whole, carry a manifest, and replace only their own kind."""

import hashlib
import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dataset.errors import InputError
from dataset.io.writing import staged

MANIFEST = "manifest.json"
_FILE_MANAGER_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class FolderFormat:
    name: str
    version: int

    def check_destination(self, folder: Path) -> None:
        """Refuse a folder if replacing it would lose anything that this format did not write."""
        if not folder.exists():
            return
        if not folder.is_dir():
            raise InputError(f"{folder} is a file, not a folder")
        if folder.samefile(Path.cwd()):
            raise InputError("the output would replace the current folder; name one inside it")
        manifest = self._manifest(folder)
        ours = manifest["sha256"] if manifest else {}
        for name, path in _files(folder):
            if path.name in _FILE_MANAGER_FILES or (manifest and name == MANIFEST):
                continue
            if name not in ours or sha256(path) != ours[name]:
                fault = "has been edited" if name in ours else f"is not part of a {self.name}"
                raise InputError(
                    f"{folder} holds {name}, which {fault}; move it or choose another folder"
                )

    @contextmanager
    def writing(self, folder: Path, record: dict[str, Any]) -> Iterator[Path]:
        """An empty draft that gains a manifest and takes the place of `folder` on success."""
        with staged(folder) as draft:
            draft.mkdir()
            yield draft
            checksums = {name: sha256(path) for name, path in _files(draft)}
            manifest = {"format": self.name, "version": self.version, **record, "sha256": checksums}
            text = json.dumps(manifest, indent=2, ensure_ascii=False)
            (draft / MANIFEST).write_text(f"{text}\n", encoding="utf-8")
            self.check_destination(folder)
            folder = folder.resolve()
            replaced = draft.with_name("replaced")
            try:
                if folder.exists():
                    folder.rename(replaced)
                draft.rename(folder)
            finally:
                if replaced.exists() and not folder.exists():
                    replaced.rename(folder)

    def open(self, folder: Path, editable: Collection[str] = ()) -> dict[str, Any]:
        """The manifest of a folder whose files, but for the `editable`, are as written."""
        manifest = self._manifest(folder)
        if manifest is None:
            raise InputError(f"{folder} is not a {self.name}: it has no {MANIFEST} that says so")
        if manifest["version"] > self.version:
            raise InputError(f"{folder} was written by a newer Shelfbridge; upgrade to read it")
        present = dict(_files(folder))
        for name, checksum in manifest["sha256"].items():
            if name not in editable and (name not in present or sha256(present[name]) != checksum):
                raise InputError(f"{folder / name} is missing or has changed since it was written")
        return manifest

    def _manifest(self, folder: Path) -> dict[str, Any] | None:
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
        except OSError, ValueError:
            return None
        match manifest:
            case {"format": self.name, "version": int(), "sha256": dict()}:
                return dict(manifest)
        return None


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.is_symlink() or not path.is_dir():
            yield path.relative_to(folder).as_posix(), path
