"""The label tables, and merging a labeller's answers into them."""

import csv
from collections.abc import Mapping, Sequence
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
        path = folder / self.file
        rows = list(csv.reader(path.read_text(encoding="utf-8").splitlines()))[1:] if path.exists() else []
        return dict(map(self.split, rows))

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
            if not row.get(column, "0").isdecimal():
                raise ValueError(f"{column} is {row[column]!r}, which is no number")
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
    problems, differing = [], 0
    for file in files:
        for place, line in enumerate(file.read_text(encoding="utf-8-sig").splitlines(), 1):
            try:
                if line.strip():
                    kind, key, answers = read_answer(line)
                    differing += tables[kind].setdefault(key, answers) != answers
            except ValueError as error:
                problems.append(f"{file}:{place}: {error}")
    if problems:
        raise SystemExit("\n".join([*problems, "Nothing was merged."]))
    for kind, table in TABLES.items():
        table.write(labels, tables[kind])
        print(f"{table.file}: {len(tables[kind]):,} labels, {len(tables[kind]) - before[kind]:,} new")
    if differing:
        print(f"Left out {differing:,} answers that differ from an earlier one to the same item.")


def read_answer(line: str) -> tuple[str, Row, Row]:
    """The kind, key and answers of one line. Raises ValueError."""
    kind, *cells = line.split(",")
    if (kind := kind.strip()) not in TABLES:
        raise ValueError(f"it starts with {kind[:30]!r}, not with {', '.join(TABLES)}")
    if kind == "comment" and len(cells) > 3:
        if cells[-1].strip() in COMMENT_VERDICTS:
            cells.append("")  # the comma before an empty fault is easily forgotten
        cells[2:-2] = [",".join(cells[2:-2])]  # the name of a catalogue branch may hold commas
    return kind, *TABLES[kind].split([cell.strip() for cell in cells])


if __name__ == "__main__":
    typer.run(merge)
