"""Reading issues from the files that people give us."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from classifier.exports import is_json_export, is_table_export, wraps_issues
from classifier.file_text import UnreadableInputError, read_text
from classifier.issue import Issue
from classifier.issue_json import IssueJson, first_problem
from classifier.text import unix_line_ends

__all__ = ["UnreadableInputError", "issue_from_text", "read_issues"]

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
REPORT_SUFFIXES = {".md", ".txt", ".log"}
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}
_HOW_TO_EXPORT = "save the issues as JSON, for example with `gh issue list --json number,title,body,comments`"
_NO_TABLES = f"a table (CSV, TSV or spreadsheet) is not read; {_HOW_TO_EXPORT}"
_TITLE = re.compile(r"\s*(?:\x1b\[[\d;]*m)*#[^\S\n]+(.*)\n?")
_SPACE = re.compile(r"[\s\ufeff]*")


def read_issues(file: str, *, as_history: bool = False) -> list[Issue]:
    """Every issue in a file; `-` is standard input. A history needs numbers, and drops pull requests."""
    name = "standard input" if file == "-" else file
    suffix = Path(file.lower().removesuffix(".gz")).suffix
    if suffix in TABLE_SUFFIXES:
        raise UnreadableInputError(f"{name}: {_NO_TABLES}")
    try:
        text = read_text(file, name)
        if not text.strip():
            raise UnreadableInputError(f"{name}: it is empty")
        return list(_issues(text, name, suffix, as_history=as_history))
    except MemoryError:
        raise UnreadableInputError(f"{name}: too large for the memory that is free; split it") from None


def issue_from_text(text: str, name: str) -> Issue:
    """One pasted report, or one issue's JSON."""
    issues = list(_issues(unix_line_ends(text), name))
    if len(issues) != 1:
        raise UnreadableInputError(f"{name}: there are {len(issues):,} issues in it; give one")
    return issues[0]


def _issues(text: str, name: str, suffix: str = "", *, as_history: bool = False) -> Iterator[Issue]:
    is_json = is_json_export(text, named_as_report=suffix in REPORT_SUFFIXES)
    if not is_json and is_table_export(text):
        raise UnreadableInputError(f"{name}: {_NO_TABLES}. If it is one report, start it with `# Title`")
    if is_json or suffix in JSON_SUFFIXES:
        records = _json_records(text, name)
    elif as_history:
        raise UnreadableInputError(f"{name}: it does not open with an issue's JSON; {_HOW_TO_EXPORT}")
    else:
        records = iter([(name, _titled(text, name))])
    for place, record in records:
        parsed = _validated(record, place)
        if as_history and parsed.number is None:
            raise UnreadableInputError(f"{place}: an issue needs a number to be imported")
        if not (as_history and parsed.is_pull_request):
            yield parsed.to_issue()


def _titled(text: str, name: str) -> dict[str, str]:
    if not text.strip():
        raise UnreadableInputError(f"{name}: there is no report in it")
    heading = _TITLE.match(text)
    return (
        {"title": heading[1].strip(), "body": text[heading.end() :]}
        if heading
        else {"title": "", "body": text}
    )


def _json_records(text: str, name: str) -> Iterator[tuple[str, object]]:
    """JSON values one after another: one object, JSON Lines, or the arrays of `gh api --paginate`."""
    decoder = json.JSONDecoder(strict=False)
    line, counted, start = 1, 0, _skip_space(text, 0)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            place = f"line {line}" if error.lineno == line else f"lines {line} to {error.lineno}"
            raise UnreadableInputError(f"{name}, {place}: not valid JSON: {error.msg}") from error
        except (RecursionError, ValueError) as error:
            raise UnreadableInputError(f"{name}, line {line}: not valid JSON: {error}") from error
        if isinstance(value, list):
            # `gh api --slurp` wraps its pages in one more array.
            items = (item for page in value for item in (page if isinstance(page, list) else [page]))
            yield from ((f"{name}, line {line}, item {n}", item) for n, item in enumerate(items, 1))
        else:
            yield f"{name}, line {line}", value
        start = _skip_space(text, end)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _validated(record: object, place: str) -> IssueJson:
    if not isinstance(record, dict):
        raise UnreadableInputError(f"{place}: expected an issue, which is a JSON object with a title")
    if "title" not in record and wraps_issues(record):
        raise UnreadableInputError(f"{place}: the issues stand inside another object; {_HOW_TO_EXPORT}")
    try:
        return IssueJson.model_validate(record)
    except ValidationError as error:
        raise UnreadableInputError(f"{place}: {first_problem(error)}") from error
