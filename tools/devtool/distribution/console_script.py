"""The `onnxlint` command of the wheel for Windows, where a shell script will not do."""

from __future__ import annotations

import base64
import hashlib
import zipfile
from pathlib import Path

ENTRY_POINTS = b"[console_scripts]\nonnxlint = onnxlint.__main__:main\n"


def add_console_script(wheel: Path) -> None:
    """pyproject.toml cannot declare one for a single platform."""
    with zipfile.ZipFile(wheel) as archive:
        members = {member: archive.read(member) for member in archive.infolist()}
    [record] = [member for member in members if member.filename.endswith(".dist-info/RECORD")]
    added = zipfile.ZipInfo(record.filename.replace("RECORD", "entry_points.txt"), record.date_time)
    added.external_attr = record.external_attr
    digest = base64.urlsafe_b64encode(hashlib.sha256(ENTRY_POINTS).digest()).rstrip(b"=").decode()
    members[added] = ENTRY_POINTS
    members[record] = f"{added.filename},sha256={digest},{len(ENTRY_POINTS)}\n".encode() + members.pop(record)
    with zipfile.ZipFile(wheel, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)
