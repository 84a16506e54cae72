"""How often a question in other words gets the docs' answer, and how often a neighbouring question does.

python benchmarks/docs.py
"""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from classifier.issue import Issue
from knowledge.docs.index import import_docs
from knowledge.history import Library
from knowledge.learning import learn
from knowledge.search.embedder import DEFAULT_EMBEDDER
from knowledge.storage.database import open_database
from knowledge.storage.repositories import ensure_by_name
from knowledge.triage import triage

SETS = Path(__file__).with_name("docs_sets")


def main(home: Path) -> None:
    engine = open_database(f"sqlite:///{home}/knownfix.db")
    library = Library(engine, DEFAULT_EMBEDDER)
    for name, questions in yaml.safe_load((SETS / "questions.yaml").read_text(encoding="utf-8")).items():
        with engine.begin() as connection:
            repository = ensure_by_name(connection, f"example/{name}")
        import_docs(engine, repository, shutil.copytree(SETS / name, home / name))
        learn(engine, repository.id, library.embedder)
        tally: Counter[str] = Counter()
        for wanted, text in ((wanted, text) for wanted, texts in questions.items() for text in texts):
            title, _, body = text.partition("|")
            fixes = triage(Issue(title.strip(), body.strip()), library.history(repository)).fixes
            quoted = "".join(fix.advice for fix in fixes if fix.kind == "docs").replace("\\", "")
            if wanted == "silent":
                outcome = "neighbour answered" if quoted else "neighbour silent"
            else:
                outcome = "right" if wanted in quoted else "wrong passage" if quoted else "missed"
            tally[outcome] += 1
            if outcome not in ("right", "neighbour silent"):
                print(f"  {outcome}: {title}")
        print(name, dict(sorted(tally.items())))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
