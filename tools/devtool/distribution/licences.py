"""The licence texts of conda-forge's packages, as sections of the notices."""

from __future__ import annotations

from collections.abc import Sequence

from devtool.distribution.conda_packages import Package
from devtool.processes import DevError

GCC_LICENCE = "GPL-3.0-only WITH GCC-exception-3.1"
# GCC's packages carry only the exception. The licence that it amends comes with the linker.
GPL_PACKAGE, GPL_FILE = "ld_impl_", "COPYING3"
# protobuf brings a library under the MIT licence. This file opens with its copyright, but only links to the terms.
UTF8_RANGE_HEADER = "include/utf8_validity.h"
# The package of utfcpp has no licence file, but this header opens with the whole text.
UTFCPP_HEADER = "include/utf8.h"
MIT_PACKAGE, MIT_FIRST_WORDS = "nlohmann_json", "Permission is hereby granted"


def licences_of_package(package: Package, installed: Sequence[Package]) -> dict[str, str]:
    texts = package.installed_licences() or package.archived_licences()
    files = {name.removeprefix("Library/") for name in package.record["files"]}  # That folder is for Windows.
    if texts and UTF8_RANGE_HEADER in files:
        header = (package.environment.root / UTF8_RANGE_HEADER).read_text(encoding="utf-8")
        texts["libutf8_range and libutf8_validity"] = "\n\n".join([header.partition("\n\n")[0], _mit_terms(installed)])
    if not texts and UTFCPP_HEADER in files:
        header = (package.environment.root / UTFCPP_HEADER).read_text(encoding="utf-8")
        texts[UTFCPP_HEADER] = header.partition("#ifndef")[0].strip()
    return texts


def _mit_terms(installed: Sequence[Package]) -> str:
    """The MIT licence without a copyright line."""
    for text in _licences_of(MIT_PACKAGE, installed).values():
        if MIT_FIRST_WORDS in text:
            return text[text.index(MIT_FIRST_WORDS) :]
    raise DevError(f"found no MIT licence in {MIT_PACKAGE} to quote for utf8_range, so nothing is packaged")


def _licences_of(name_start: str, installed: Sequence[Package]) -> dict[str, str]:
    return next((package.archived_licences() for package in installed if package.name.startswith(name_start)), {})


def gcc_section(installed: Sequence[Package]) -> str:
    gcc = [package for package in installed if package.name in ("libgcc", "libstdcxx")]
    exception = {name: text for package in gcc for name, text in package.installed_licences().items()}
    linker = _licences_of(GPL_PACKAGE, installed)
    texts = {**exception, GPL_FILE: linker[GPL_FILE]} if exception and GPL_FILE in linker else {}
    return section(["libstdc++ and libgcc"], GCC_LICENCE, texts)


def section(titles: Sequence[str], licence: str, texts: dict[str, str]) -> str:
    if not texts:
        raise DevError(f"found no licence text for {titles[0]}, so nothing is packaged")
    rule = "=" * 80
    heading = [rule, *titles, f"Licence: {licence}", rule]
    return "\n".join([*heading, *(f"\n--- {name} ---\n\n{text}" for name, text in texts.items()), ""])
