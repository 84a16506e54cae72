"""
The time and size of a digest when real reports are packed into one week.

    python benchmarks/digest.py DATA_FOLDER
"""

import sys
import time
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from classifier.issue_files import read_issues
from knowledge.history import Library
from knowledge.reports.digest import collect_digest
from knowledge.reports.digest_contents import week_of
from knowledge.reports.digest_text import digest_markdown
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.search.indexing import index_pending
from knowledge.settings import DigestSettings
from knowledge.storage.database import open_database
from knowledge.storage.issues import save_issues
from knowledge.storage.repositories import ensure_by_name


def main(folder: Path, home: str) -> None:
    week = week_of(date(2026, 3, 2), DigestSettings())
    reports = read_issues(f"{folder}/vllm-full-bodies.jsonl.gz")
    engine = open_database(f"sqlite:///{home}/knownfix.db")
    library = Library(engine, DEFAULT_EMBEDDER)
    for size in (50, 500):
        issues = [
            replace(issue, state="open", created_at=week.start + timedelta(minutes=position))
            for position, issue in enumerate(reports[:size])
        ]
        with engine.begin() as connection:
            repository = ensure_by_name(connection, f"week-of-{size}/vllm")
            save_issues(connection, repository.id, issues)
        index_pending(engine, repository.id, library.embedder)
        start = time.process_time()
        markdown = digest_markdown(collect_digest(library.history(repository), week))
        print(f"{size} issues: {time.process_time() - start:.1f} s of CPU, {len(markdown):,} characters")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), temporary)
