"""Finds this machine's wheel among those that were built beforehand."""

from __future__ import annotations

import urllib.error
import urllib.request
from http import HTTPStatus
from pathlib import Path

from devtool import platforms
from devtool.distribution.staging import version
from devtool.processes import DevError, say


def copy_prebuilt_wheel(place: str, destination: Path) -> str | None:
    """From a folder or the URL of one. Gives the wheel's name, or None if there is none for this platform."""
    name = f"onnxlint-{version()}-py3-none-{platforms.host().name}.whl"
    content = _download(f"{place.rstrip('/')}/{name}") if "://" in place else _read(Path(place), name)
    if content is None:
        say(f"there is no {name} in {place}, so onnxlint is compiled")
        return None
    (destination / name).write_bytes(content)
    return name


def _read(folder: Path, name: str) -> bytes | None:
    # pip builds in another working directory than the user's.
    if not folder.is_absolute() or not folder.is_dir():
        raise DevError(f"`{folder}` is not the absolute path of a folder of wheels")
    return (folder / name).read_bytes() if (folder / name).exists() else None


def _download(url: str) -> bytes | None:
    try:
        with urllib.request.urlopen(url, timeout=60) as response:
            return bytes(response.read())
    except OSError as error:
        if isinstance(error, urllib.error.HTTPError) and error.code == HTTPStatus.NOT_FOUND:
            return None
        raise DevError(f"cannot fetch {url}: {error}") from None
