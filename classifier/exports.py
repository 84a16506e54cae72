"""Tells an export of issues from a report that merely opens with JSON or holds commas."""

import csv
import json
import re
from io import StringIO
from itertools import islice
from typing import Any

SAMPLE_CHARACTERS = 100_000
ROWS_ABOVE_A_HEADER = 4
DELIMITERS = ",;\t"
# Logs have a `title` or a `user` too, so one of these alone says little.
_OWN_FIELDS = frozenset({"title", "number", "body"})
_FIELDS = _OWN_FIELDS | {"state", "labels", "comments", "author", "assignees", "htmlurl", "createdat"}
# These tell an issue only beside a title.
_WEAK_FIELDS = frozenset({"url", "updatedat", "closedat"})
_TITLE_COLUMNS = frozenset({"title", "summary", "标题"})
_COLUMNS = _FIELDS | _WEAK_FIELDS | _TITLE_COLUMNS | {"id", "description", "label", "编号", "内容", "描述"}
# One line may stand above it, unless that is a report's title.
_FIRST_OBJECT = re.compile(r'\s*+(?:(?!# |\{).*+\n)??[\s\[]*+(?=\{\s*")')
_NO_ISSUES = re.compile(r"\s*\[[\s\[\]]*+\Z")
_KEY = re.compile(r'"(\w+)"\s*:')
_TWO_NUMBERS = re.compile(r'(?>.*?"number"\s*:){2}', re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\]++|\\.?)*+"?')
_WORDS = re.compile(r'^[^\s\[\]{}",\ufeff]', re.MULTILINE)
_GH_LIST_ROW = re.compile(r"\s*\d+\t(?:OPEN|CLOSED)\t")


def is_json_export(text: str, *, named_as_report: bool) -> bool:
    """Its first object is an issue. An export that is cut short or broken counts, so that it is refused."""
    if not (opening := _FIRST_OBJECT.match(text)):
        return bool(_NO_ISSUES.match(text))
    try:
        first, _ = json.JSONDecoder(strict=False).raw_decode(text, opening.end())
    except json.JSONDecodeError as error:
        first = dict.fromkeys(_KEY.findall(text, opening.end(), error.pos))
    except (RecursionError, ValueError):
        return False
    if not (_is_issue(first, named_as_report) or wraps_issues(first)):
        return False
    # Words beside one issue are a report about it; beside several, a prompt or a stray message.
    return bool(_TWO_NUMBERS.match(text)) or not _WORDS.search(_STRING.sub('""', text))


def wraps_issues(record: dict[str, Any]) -> bool:
    """As a search's or GraphQL's answer does, at any depth."""
    inside = list(record.values())
    while inside:
        value = inside.pop()
        if isinstance(value, list):
            inside += value[:1]
        elif isinstance(value, dict):
            if "title" in value and not value.keys().isdisjoint(("number", "body")):
                return True
            inside += value.values()
    return False


def _is_issue(record: dict[str, Any], named_as_report: bool) -> bool:
    names = set(map(_plain_name, record))
    if "title" in names and (names & _WEAK_FIELDS or not named_as_report):
        return True
    return bool(names & _OWN_FIELDS) and (len(names & _FIELDS) > 1 or names <= _OWN_FIELDS)


def is_table_export(text: str) -> bool:
    """A header names an issue's fields and most rows fit it; or it is the plain output of `gh issue list`."""
    sample = text[:SAMPLE_CHARACTERS]
    return bool(_GH_LIST_ROW.match(sample)) or any(_is_table(sample, mark) for mark in DELIMITERS)


def _is_table(sample: str, delimiter: str) -> bool:
    rows = filter(any, csv.reader(StringIO(sample), delimiter=delimiter, skipinitialspace=True))
    for above, row in enumerate(islice(rows, ROWS_ABOVE_A_HEADER + 1)):
        if row[0].startswith(("# ", "```")):
            return False
        names = set(map(_plain_name, row))
        # Under other words, a `title,body` is more likely the data set that a report is about.
        if names & _TITLE_COLUMNS and len(names & _COLUMNS) > (2 if above else 1):
            fits = [len(cells) == len(row) for cells in rows]
            return 2 * sum(fits) >= len(fits) if fits else names <= _COLUMNS
    return False


def _plain_name(name: str) -> str:
    """`Issue Title`, `createdAt` and `created_at` lose their differences in spelling."""
    return re.sub(r"[\W_]", "", name.lower()).removeprefix("issue")
