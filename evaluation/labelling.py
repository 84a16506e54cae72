"""The label tables, and merging a labeller's answers into them."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from evaluation.histories import SOURCES

LABELS = Path(__file__).with_name("labels")

COMMENT_VERDICTS = ("good", "harmless", "bad")
FAULTS = (
    "own-bug",
    "wrong-cause",
    "other-error",
    "known-or-tried",
    "wrong-audience",
    "no-solution",
    "other-problem",
)
PAIR_VERDICTS = ("same", "related", "different")
WANTS = ("help", "fix", "answer", "change", "nothing")
YES_OR_NO = ("yes", "no")

Row = tuple[str, ...]
Labels = dict[Row, Row]  # the answers by their key


@dataclass(frozen=True, slots=True)
class Table:
    file: str
    key: tuple[str, ...]
    answers: Mapping[str, tuple[str, ...]]  # what each column may hold

    def read(self, folder: Path) -> Labels:
        """A row that is malformed, or contradicts an earlier one, ends the command."""
        path, labels = folder / self.file, Labels()
        for place, line in _lines(path) if path.exists() else ():
            try:
                if (cells := _cells(line)) != [*self.key, *self.answers]:
                    key, answers = self.split(cells)
                    if labels.setdefault(key, answers) != answers:
                        raise ValueError("an earlier row gives the same item another label")
            except ValueError as error:
                raise SystemExit(f"{place}: {error}") from error
        return labels

    def write(self, folder: Path, labels: Labels) -> None:
        keys = sorted(labels, key=lambda key: (key[0], *(cell.zfill(9) for cell in key[1:])))
        with (folder / self.file).open("w", encoding="utf-8", newline="") as file:
            rows = [(*self.key, *self.answers), *(key + labels[key] for key in keys)]
            csv.writer(file, lineterminator="\n").writerows(rows)

    def split(self, cells: Sequence[str]) -> tuple[Row, Row]:
        """A row's key and answers. Raises ValueError, naming the first thing that is wrong."""
        columns = (*self.key, *self.answers)
        if len(cells) != len(columns):
            raise ValueError(f"it needs {len(columns)} fields: {', '.join(columns)}")
        row = dict(zip(columns, cells, strict=True))
        if all(row["repository"] != source.repository for source in SOURCES.values()):
            raise ValueError(f"{row['repository']!r} is not one of the repositories")
        for column in ("number", "earlier"):
            if not re.fullmatch("[1-9][0-9]*", row.get(column, "1")):
                raise ValueError(f"{column} is {row[column]!r}, which is no number")
        if row.get("suggestions") == "":
            raise ValueError("it does not say what the comment suggests")
        for column, allowed in self.answers.items():
            if row[column] not in allowed:
                raise ValueError(
                    f"{column} is {row[column]!r}, not one of {', '.join(filter(None, allowed))}"
                )
        if "fault" in row and bool(row["fault"]) != (row["verdict"] == "bad"):
            raise ValueError("a bad comment needs a fault, and no other may have one")
        return tuple(cells[: len(self.key)]), tuple(cells[len(self.key) :])


COMMENTS = Table(
    "comments.csv",
    ("repository", "number", "suggestions"),
    {"verdict": COMMENT_VERDICTS, "fault": ("", *FAULTS)},
)
PAIRS = Table("pairs.csv", ("repository", "number", "earlier"), {"verdict": PAIR_VERDICTS})
STANCES = Table(
    "stances.csv",
    ("repository", "number"),
    {"wants": WANTS, "knows_cause": YES_OR_NO, "tried_fixes": YES_OR_NO, "claims_regression": YES_OR_NO},
)
# By the first field of an answer.
TABLES = {"comment": COMMENTS, "pair": PAIRS, "stance": STANCES}

LabelsOption = Annotated[Path, typer.Option(exists=True, file_okay=False, help="The folder of label tables.")]


def merge(
    files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)], labels: LabelsOption = LABELS
) -> None:
    """Add answer files to the label tables. A label that is there stays, and one bad line stops it all."""
    tables = {kind: table.read(labels) for kind, table in TABLES.items()}
    before = {kind: len(known) for kind, known in tables.items()}
    problems, left_out = [], []
    for file in files:
        for place, line in _lines(file):
            try:
                kind, key, answers = read_answer(line)
            except ValueError as error:
                problems.append(f"{place}: {error}")
                continue
            if (earlier := tables[kind].setdefault(key, answers)) != answers:
                left_out.append(f"{place}: left out, as this item is labelled {','.join(earlier).strip(',')}")
    if problems:
        raise SystemExit("\n".join([*problems, "Nothing was merged."]))
    for kind, table in TABLES.items():
        table.write(labels, tables[kind])
        print(f"{table.file}: {len(tables[kind]):,} labels, {len(tables[kind]) - before[kind]:,} new")
    for notice in left_out:
        print(notice)


def read_answer(line: str) -> tuple[str, Row, Row]:
    """The kind, key and answers of one line. Raises ValueError."""
    kind, *cells = _cells(line.rstrip(", \t")) or [""]  # a spreadsheet pads short rows with commas
    if kind not in TABLES:
        raise ValueError(f"it starts with {kind[:30]!r}, not with {', '.join(TABLES)}")
    if kind == "comment" and len(cells) > 3:
        if cells[-1] in COMMENT_VERDICTS or len(cells) == 4:
            cells.append("")  # it names no fault
        if any(cell in (*COMMENT_VERDICTS, *FAULTS) for cell in cells[2:-2]):
            raise ValueError("it needs one verdict, and then at most one fault")
        cells[2:-2] = [",".join(cells[2:-2])]  # the name of a catalogue branch may hold commas
    return kind, *TABLES[kind].split(cells)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that holds something, after its place as FILE:LINE."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError as error:
        raise SystemExit(f"{path} is not UTF-8 text; save it as that.") from error
    return ((f"{path}:{number}", line) for number, line in enumerate(lines, 1) if line.strip(", \t"))


def _cells(line: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True, strict=True))]
    except csv.Error as error:
        raise ValueError(f"it is not a line of CSV: {error}") from error


if __name__ == "__main__":
    typer.run(merge)
