"""The entries in force: the built-in ones, one YAML file per area, and a repository's `fixes:` settings."""

from collections import Counter
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Annotated

import yaml
from pydantic import Field, ValidationError, field_validator

from knowledge.catalogue.conditions import Many, Strict
from knowledge.catalogue.entry import Entry

ENTRIES_FOLDER = Path(__file__).parent / "entries"
MAX_OWN_ENTRIES = 200


class CatalogueSettings(Strict):
    disable: Many[str] = ()
    """Built-in entries that are never offered. `*` stands for any text."""
    entries: Annotated[tuple[Entry, ...], Field(max_length=MAX_OWN_ENTRIES)] = ()
    """The repository's own entries. One with the id of a built-in entry replaces it."""

    @field_validator("entries")
    @classmethod
    def _distinct(cls, entries: tuple[Entry, ...]) -> tuple[Entry, ...]:
        _refuse_repeated_ids(entries)
        return entries

    def hides(self, built_in: Entry) -> bool:
        disabled = any(fnmatchcase(built_in.id, pattern) for pattern in self.disable)
        return disabled or any(own.id == built_in.id for own in self.entries)


def _refuse_repeated_ids(entries: tuple[Entry, ...]) -> None:
    for name, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise ValueError(f"the id {name} is used {count} times")


class CatalogueError(ValueError):
    """Names the file and the entry at fault."""


@cache
def built_in_areas() -> Mapping[str, tuple[Entry, ...]]:
    return {path.stem: read_area(path) for path in sorted(ENTRIES_FOLDER.glob("*.yaml"))}


@cache
def built_in_entries() -> tuple[Entry, ...]:
    entries = tuple(entry for area in built_in_areas().values() for entry in area)
    _refuse_repeated_ids(entries)
    return entries


def read_area(path: Path) -> tuple[Entry, ...]:
    try:
        # This loader builds only text, lists and mappings: 2.10 stays 2.10, as in the settings file.
        written = yaml.load(path.read_bytes(), yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise CatalogueError(f"{path.name}: {error}") from error
    if not isinstance(written, list) or not all(isinstance(item, dict) for item in written):
        raise CatalogueError(f"{path.name}: expected a list of entries")
    return tuple(_entry(item, path) for item in written)


def _entry(written: dict[str, object], path: Path) -> Entry:
    try:
        return Entry.model_validate(written)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, (written.get("id"), *problem["loc"])))
        raise CatalogueError(f"{path.name}: {place}: {problem['msg']}") from error
