"""JSON objects to frozen dataclasses."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


def read_record(kind: type[Record], entry: Mapping[str, Any], /, **converted: Any) -> Record:
    """Lists become tuples. Unknown keys are dropped, since a format may gain keys without a change of version."""
    known = {field.name: entry[field.name] for field in fields(kind) if field.name in entry}
    frozen = {key: tuple(value) if isinstance(value, list) else value for key, value in known.items()}
    return kind(**{**frozen, **converted})


def read_records(kind: type[Record], entries: Iterable[Mapping[str, Any]]) -> tuple[Record, ...]:
    return tuple(read_record(kind, entry) for entry in entries)


def read_optional(kind: type[Record], entry: Mapping[str, Any] | None) -> Record | None:
    return None if entry is None else read_record(kind, entry)
