"""Pointers, lock files and a cache, written as DVC 3.68 writes them. DVC itself takes a second for each command."""

import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import yaml


@dataclass
class Dvc:
    folder: Path
    objects: Path

    @classmethod
    def init(cls, folder):
        (folder / ".dvc").mkdir()
        (folder / ".dvc" / "config").touch()
        (folder / ".dvc" / ".gitignore").write_text("/config.local\n/tmp\n/cache\n")
        return cls(folder, folder / ".dvc" / "cache" / "files" / "md5")

    def store(self, content, suffix=""):
        md5 = hashlib.md5(content, usedforsecurity=False).hexdigest() + suffix
        (self.objects / md5[:2]).mkdir(parents=True, exist_ok=True)
        (self.objects / md5[:2] / md5[2:]).write_bytes(content)
        return md5

    def track(self, path):
        with (path.parent / ".gitignore").open("a") as ignored:
            ignored.write(f"/{path.name}\n")
        if path.is_file():
            return {"md5": self.store(path.read_bytes()), "size": path.stat().st_size, "hash": "md5"}
        files = sorted(file for file in path.rglob("*") if file.is_file())
        listing = [{"md5": self.store(file.read_bytes()), "relpath": str(file.relative_to(path))} for file in files]
        return {"md5": self.store(json.dumps(listing).encode(), ".dir"), "nfiles": len(files), "hash": "md5"}

    def add(self, *names):
        for path in (self.folder / name for name in names):
            pointer = {"outs": [self.track(path) | {"path": path.name}]}
            path.with_name(path.name + ".dvc").write_text(yaml.safe_dump(pointer, sort_keys=False))

    def lock(self, outputs, pipeline=None, *, at=".", wdir="."):
        """Records the outputs of each stage, named from the project's root, as after `dvc repro`."""
        start = self.folder / at / wdir
        stages = {}
        for stage, names in outputs.items():
            paths = [self.folder / name for name in names]
            outs = [{"path": os.path.relpath(path, start)} | self.track(path) for path in paths]
            stages[stage] = {"cmd": "python export.py", "outs": outs}
        plain = {name: stage | {"outs": [out["path"] for out in stage["outs"]]} for name, stage in stages.items()}
        (self.folder / at).mkdir(exist_ok=True)
        (self.folder / at / "dvc.yaml").write_text(pipeline or yaml.safe_dump({"stages": plain}))
        (self.folder / at / "dvc.lock").write_text(yaml.safe_dump({"schema": "2.0", "stages": stages}, sort_keys=False))

    def forget(self, *names):
        """Empties the cache and removes the outputs, as in a fresh clone."""
        shutil.rmtree(self.objects)
        for path in (self.folder / name for name in names):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
