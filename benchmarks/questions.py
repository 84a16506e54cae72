"""How often a question in other words gets its thread's answer, and how often another question does.

python benchmarks/questions.py DATA_FOLDER
"""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from classifier.issue import Issue
from classifier.issue_files import read_issues
from knowledge.history import History, Library
from knowledge.learning import learn
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.storage.database import open_database
from knowledge.storage.lessons import Lesson, save_lesson
from knowledge.storage.repositories import ensure_by_name
from knowledge.triage import triage
from worker.threads import merge_threads

REWORDINGS = Path(__file__).with_suffix(".yaml")


def cited(issue: Issue, history: History) -> set[int]:
    return {fix.thread.number for fix in triage(issue, history).fixes if fix.thread}


def asking(text: str) -> Issue:
    title, _, body = text.partition("|")
    return Issue(title.strip(), body.strip())


def measure(heading: str, history: History, threads: Sequence[Issue], unrelated: Sequence[Issue]) -> None:
    questions = yaml.safe_load(REWORDINGS.read_text(encoding="utf-8"))
    # A thread that does not answer its own words holds nothing that may be quoted.
    answered = [
        thread.number
        for thread in threads
        if thread.number in questions and thread.number in cited(Issue(thread.title, thread.body), history)
    ]
    missed = [n for n in answered if cited(asking(questions[n][0]), history) != {n}]
    misled = [n for n in answered if cited(asking(questions[n][1]), history)]
    strays = sum(bool(cited(replace(issue, number=None, comments=()), history)) for issue in unrelated)
    print(f"{heading}: {len(answered)} of {len(questions)} threads hold an answer that may be quoted")
    print(f"  in other words, answered: {len(answered) - len(missed)}; missed: {missed}")
    print(f"  another question on the subject, answered wrongly: {len(misled)} {misled}")
    print(f"  issues of other projects, answered wrongly: {strays} of {len(unrelated)}")


def main(data: Path, home: str) -> None:
    threads = read_issues(str(data / "questions.jsonl.gz"))
    unrelated = [
        issue
        for name in ("paddlespeech", "rocm")
        for issue in read_issues(str(data / f"{name}.jsonl.gz"))[::20]
    ]
    engine = open_database(f"sqlite:///{home}/knownfix.db")
    library = Library(engine, DEFAULT_EMBEDDER)
    with engine.begin() as connection:
        repository = ensure_by_name(connection, "example/questions")
        merge_threads(connection, repository.id, threads)
    learn(engine, repository.id, library.embedder)
    measure("As imported", library.history(repository), threads, unrelated)
    with engine.begin() as connection:
        for thread in threads:
            lesson = Lesson("answer", thread.number or 0, text=thread.comments[0].body)
            save_lesson(connection, repository.id, lesson)
    measure("With every answer taught", library.history(repository), threads, unrelated)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), scratch)
