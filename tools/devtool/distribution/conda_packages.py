"""The packages of a conda environment: which one owns a file, and its licence files."""

from __future__ import annotations

import hashlib
import json
import tempfile
import urllib.request
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from devtool.environments import Environment
from devtool.processes import DevError, output, say


@dataclass(frozen=True)
class Package:
    environment: Environment
    record: dict[str, Any]

    @property
    def name(self) -> str:
        return str(self.record["name"])

    @property
    def licence(self) -> str:
        return str(self.record.get("license", "unnamed"))

    def installed_licences(self) -> dict[str, str]:
        """The texts, by file name, that the package put into the environment."""
        names = [name for name in self.record["files"] if "share/licenses/" in name]
        return _read_all(self.environment.prefix / name for name in names)

    def archived_licences(self) -> dict[str, str]:
        """The texts that installing leaves behind in the package: from conda's cache, or else fetched again."""
        for cached in (self.record.get("extracted_package_dir"), (self.record.get("link") or {}).get("source")):
            if cached and (texts := _read_all(Path(cached, "info", "licenses").rglob("*"))):
                return texts
        with tempfile.TemporaryDirectory(prefix="onnxlint-") as scratch:
            folder = Path(scratch)
            self._unpack(self._download(folder))
            # A `.conda` file is a zip of two archives, and a `.tar.bz2` has `info` directly.
            for inner in folder.glob("info-*.tar.zst"):
                self._unpack(inner)
            return _read_all((folder / "info" / "licenses").rglob("*"))

    def _download(self, folder: Path) -> Path:
        url = self.record["url"]
        say(f"fetching {self.name} for its licence, which is not in conda's package cache")
        try:
            with urllib.request.urlopen(url, timeout=60) as response:
                content = response.read()
        except OSError as error:
            raise DevError(f"cannot fetch the licence of {self.name}, so nothing is packaged: {error}") from None
        if hashlib.sha256(content).hexdigest() != self.record.get("sha256"):
            raise DevError(f"the download of {self.name} is not the package that was installed")
        archive = folder / "package"
        archive.write_bytes(content)
        return archive

    def _unpack(self, archive: Path) -> None:
        # CMake reads Zstandard, which Python does not.
        cmake = self.environment.program("cmake")
        output([cmake, "-E", "chdir", archive.parent, cmake, "-E", "tar", "xf", archive])


def installed_packages(environment: Environment) -> list[Package]:
    records = sorted((environment.prefix / "conda-meta").glob("*.json"))
    return [Package(environment, json.loads(record.read_bytes())) for record in records]


def _read_all(files: Iterable[Path]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for file in sorted(files):
        if file.is_file() and (text := file.read_text(encoding="utf-8", errors="replace").strip("\n")):
            texts[f"{file.parent.name}/{file.name}" if file.name in texts else file.name] = text
    return texts
