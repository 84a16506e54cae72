"""Import, warm triage and memory, each beside stock all-MiniLM-L6-v2 on raw text with an exact cosine search.

    python -m benchmarks.speed DATA_FOLDER [--sizes 2000 22041 220000] [--cache FOLDER]

A size past the real history's is made of copies that reuse its vectors, so its import is not timed.
"""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sqlalchemy import func, literal, select

from benchmarks.speed_triage import REPOSITORY, stock_model, stock_text
from classifier.issue_files import read_issues
from knowledge.search.entries import search_entries
from knowledge.storage.database import open_database
from knowledge.storage.issues import issues

BASELINE_SAMPLE = 400


def run(home: Path, *command: object) -> tuple[float, str]:
    settings = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), env=settings | {"KNOWNFIX_HOME": str(home)}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr[-2000:])
    return time.perf_counter() - start, done.stdout


def time_import(home: Path, file: Path) -> None:
    """Ours is the whole command, start-up included. The baseline is a loaded model's embedding alone."""
    texts = [stock_text(issue) for issue in read_issues(str(file), as_history=True)]
    sample, model = texts[:: max(1, len(texts) // BASELINE_SAMPLE)], stock_model()
    start = time.perf_counter()
    model.encode(sample)
    baseline = (time.perf_counter() - start) * len(texts) / len(sample)
    command = (Path(sys.executable).with_name("knownfix"), "import", file, "--repo", REPOSITORY)
    first, again = run(home, *command)[0], run(home, *command)[0]
    print(f"  Baseline       {baseline:7.1f} s   embedding alone, scaled from {len(sample)} issues")
    print(f"  Whole import   {first:7.1f} s   {baseline / first:.1f}x faster")
    print(f"  Import again   {again:7.1f} s   {first / again:.0f}x faster than the first")


def multiply(home: Path, size: int) -> None:
    engine = open_database(f"sqlite:///{home}/knownfix.db")
    with engine.begin() as connection:
        numbers = list(connection.scalars(select(issues.c.number).order_by(issues.c.number)))
        for copy, made in enumerate(range(len(numbers), size, len(numbers)), 1):
            last, shift = numbers[min(size - made, len(numbers)) - 1], literal(copy * numbers[-1])
            for table in (issues, search_entries):
                changed = {"number": table.c.number + shift}
                if table is issues:
                    changed["thread"] = func.json_set(issues.c.thread, "$.number", changed["number"])
                rows = select(*(changed.get(column.name, column) for column in table.c))
                connection.execute(
                    table.insert().from_select(table.c.keys(), rows.where(table.c.number <= last))
                )
    engine.dispose()


def time_triage(home: Path, smaller: tuple[int, float] | None) -> float:
    found = json.loads(run(home, sys.executable, "-m", "benchmarks.speed_triage")[1])
    ours, baseline = found["triage"], found["baseline"]
    growth = f"; {ours / smaller[1]:.2f}x our time at {smaller[0]:,}" if smaller else ""
    print(f"  Baseline       {baseline * 1000:7.1f} ms  embed and search, median")
    print(f"  Warm triage    {ours * 1000:7.1f} ms  {ours / baseline:.2f}x the baseline's time{growth}")
    print(f"  First triage   {found['first']:7.1f} s   loads the model and the index")
    print(f"  Worker memory  {found['memory'] / 1e9:7.2f} GB  at its peak")
    return float(ours)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 22_041, 220_000])
    parser.add_argument("--cache", type=Path, help="keeps the imports, which a later run does not time again")
    arguments = parser.parse_args()
    lines = gzip.decompress((arguments.data / "tensorflow.jsonl.gz").read_bytes()).splitlines(keepends=True)
    smaller = None
    with tempfile.TemporaryDirectory() as scratch:
        for size in sorted(arguments.sizes):
            copied = size > len(lines)
            print(
                f"{size:,} issues" + (f" (copies of {len(lines):,}, vectors reused)" if copied else ""),
                flush=True,
            )
            home = (arguments.cache or Path(scratch)) / str(min(size, len(lines)))
            if not home.exists():
                file = Path(scratch) / "history.jsonl"
                file.write_bytes(b"".join(lines[-size:]))
                time_import(home, file)
            if copied:
                home = shutil.copytree(home, Path(scratch) / f"copies-{size}")
                multiply(home, size)
            smaller = size, time_triage(home, smaller)


if __name__ == "__main__":
    main()
