"""The backend behind `pip install`: sets up the toolchain and builds, then has scikit-build-core make the wheel.

The setting `platform` names one to build for. The setting `wheels`, or ONNXLINT_WHEELS, says where to look for a wheel
before building one.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import Union

from scikit_build_core import build as scikit_build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, get_requires_for_build_wheel

from devtool import platforms
from devtool.distribution import staging
from devtool.distribution.console_script import add_console_script
from devtool.distribution.prebuilt import copy_prebuilt_wheel
from devtool.processes import DevError

__all__ = ["build_sdist", "build_wheel", "get_requires_for_build_sdist", "get_requires_for_build_wheel"]

Settings = dict[str, Union[list[str], str]]


def build_wheel(
    wheel_directory: str, config_settings: Settings | None = None, metadata_directory: str | None = None
) -> str:
    settings = dict(config_settings or {})
    platform = str(settings.pop("platform", ""))
    wheels = str(settings.pop("wheels", "" if platform else os.environ.get("ONNXLINT_WHEELS", "")))
    try:
        if wheels and (prebuilt := copy_prebuilt_wheel(wheels, Path(wheel_directory))):
            return prebuilt
        with staging.staged(staging.tree_for(platforms.named(platform) if platform else None)) as tag:
            settings["wheel.tags"] = f"py3-none-{tag}"
            name: str = scikit_build.build_wheel(wheel_directory, settings, metadata_directory)
            if tag == platforms.WINDOWS.name:
                add_console_script(Path(wheel_directory) / name)
            return name
    except DevError as error:
        raise SystemExit(f"onnxlint: error: {error}") from None
