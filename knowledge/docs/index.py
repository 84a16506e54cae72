"""Imports and embeds a repository's documentation, and finds the passage that answers a question."""

import hashlib
import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote

import numpy as np
from sqlalchemy import Connection, Engine, select

from classifier.facts import Report
from classifier.issue import Issue
from classifier.issue_files import UnreadableInputError
from knowledge import Progress, no_progress
from knowledge.docs.matching import Asking, Nearby, likelihood, names_error
from knowledge.docs.sections import faq_entries, is_document, split_document
from knowledge.docs.table import (
    Section,
    delete_documents,
    embedded_state,
    load_embedded,
    save_document,
    save_vectors,
    sections_to_embed,
    stored_versions,
)
from knowledge.search.embedder import Embedder, Vectors
from knowledge.storage.repositories import Repository, repositories

_BATCH_SECTIONS = 32
_CANDIDATES = 3
_LEAST_CLOSENESS = 0.3
_TAG = re.compile(r"^\s*(?:[\[【][^\]】]{0,30}[\]】][\s:：]*)+")
# Whoever writes about the documentation has read it.
_ABOUT_DOCS = re.compile(r"\b(?:docs?|documentation|typo|readme|faq|guide)\b|文档", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, slots=True)
class Passage:
    path: str
    title: str
    url: str
    text: str  # Markdown: pass it through `quote`
    score: float  # 0 to 1


class DocIndex:
    """Searches one repository's documentation, and reloads it when it has changed. Thread-safe."""

    def __init__(self, engine: Engine, repository_id: int, embedder: Embedder) -> None:
        self._engine, self._repository_id, self._embedder = engine, repository_id, embedder
        self._lock = threading.Lock()
        self._state = (0, 0)
        self._project = ""
        self._faq: frozenset[Section] = frozenset()
        self._sections: list[Section] = []
        self._vectors: Vectors = np.empty((0, 0), np.float32)

    def search(self, issue: Issue, report: Report) -> Passage | None:
        """The likeliest passage; its score says whether to quote it."""
        if report.intent == "wish" or _ABOUT_DOCS.search(report.title):
            return None
        sections, vectors = self._current()
        if error := report.error_hit:
            named = next((section for section in sections if names_error(section, error)), None)
            return _passage(named, 0.9) if named else None
        if not sections:
            return None
        asking = Asking(_TAG.sub("", report.title), report.prose, issue.body, self._project)
        found = [
            _passage(near.section, likelihood(asking, near))
            for near in self._nearest(asking, sections, vectors)
        ]
        return max(found, key=lambda passage: passage.score, default=None)

    def _nearest(self, asking: Asking, sections: Sequence[Section], vectors: Vectors) -> Iterator[Nearby]:
        asked = self._embedder.embed([asking.title, asking.opening])
        views = vectors.reshape(len(sections), *asked.shape)
        cosines = np.einsum("svd,vd->sv", views, asked)
        for position in np.argsort(-cosines.sum(axis=1))[:_CANDIDATES]:
            by_heading, by_passage = map(self._embedder.closeness, cosines[position].tolist())
            if by_passage >= _LEAST_CLOSENESS:
                measure = partial(self._closeness, views[position].mean(axis=0))
                yield Nearby(
                    sections[position], sections[position] in self._faq, by_heading, by_passage, measure
                )

    def _closeness(self, passage: Vectors, texts: Sequence[str]) -> list[float]:
        return [self._embedder.closeness(float(cosine)) for cosine in self._embedder.embed(texts) @ passage]

    def _current(self) -> tuple[list[Section], Vectors]:
        with self._lock, self._engine.connect() as connection:
            place = (connection, self._repository_id, self._embedder.tag)
            if (state := embedded_state(*place)) != self._state:
                stored = load_embedded(*place)
                self._sections = [section for section, _ in stored]
                self._vectors = np.array([np.frombuffer(packed, "<f2") for _, packed in stored], np.float32)
                self._project = _project_name(connection, self._repository_id, self._sections)
                self._faq = faq_entries(self._sections)
                self._state = state
            return self._sections, self._vectors


def import_docs(engine: Engine, repository: Repository, folder: Path) -> int:
    """Store the folder's documents, forget those that have left it, and return how many there are."""
    if not folder.is_dir():
        raise UnreadableInputError(f"{folder}: not a folder")
    root = folder.resolve()
    prefix = _place_in_repository(root)
    files = {
        prefix + name: file
        for file in sorted(root.rglob("*"))
        # A link could lead to any file of this machine.
        if is_document(f"docs/{(name := file.relative_to(root).as_posix())}")
        and file.is_file()
        and not file.is_symlink()
    }
    if not files:
        raise UnreadableInputError(f"{folder}: there is no Markdown or reStructuredText file in it")
    with engine.begin() as connection:
        versions = stored_versions(connection, repository.id)
        gone = [path for path in versions if path.startswith(prefix) and path not in files]
        delete_documents(connection, repository.id, gone)
    for path, file in files.items():
        try:
            content = file.read_bytes()
        except OSError as error:
            raise UnreadableInputError(f"{file}: {error.strerror}") from error
        # Git's blob id, so that a later sync from GitHub skips what is the same.
        version = hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
        if versions.get(path) != version:
            url = f"{repository.url}/blob/HEAD/{quote(path)}"
            sections = split_document(path, content.decode(errors="replace"), url)
            with engine.begin() as connection:
                save_document(connection, repository.id, path, version, sections)
    return len(files)


def index_docs(
    engine: Engine,
    repository_id: int,
    embedder: Embedder,
    limit: int | None = None,
    progress: Progress = no_progress,
) -> int:
    """Embed the sections that are new, at most `limit` of them, and return how many remain."""
    with engine.connect() as connection:
        pending = sections_to_embed(connection, repository_id, embedder.tag)
    due = list(islice(pending, limit))
    for start in range(0, len(due), _BATCH_SECTIONS):
        batch = due[start : start + _BATCH_SECTIONS]
        texts = [text for section_id in batch for text in _views(pending[section_id])]
        vectors = embedder.embed(texts).astype("<f2").reshape(len(batch), -1)
        with engine.begin() as connection:
            save_vectors(connection, embedder.tag, dict(zip(batch, map(bytes, vectors), strict=True)))
        progress("Indexing docs", start + len(batch), len(due))
    return len(pending) - len(due)


def _place_in_repository(folder: Path) -> str:
    """What links need before a file's name: the way from the checkout's top, or else a plain `docs/`."""
    checkout = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    parts = (
        folder.relative_to(checkout).parts if checkout else [folder.name] * (folder.name in ("doc", "docs"))
    )
    return "".join(f"{part}/" for part in parts)


def _views(section: Section) -> tuple[str, str]:
    """The two texts that are embedded: the heading, for an issue's title, and the whole passage."""
    return section.title, f"{section.trail} > {section.title}\n{section.text}"


def _project_name(connection: Connection, repository_id: int, sections: Sequence[Section]) -> str:
    """The repository's name, and the README's first heading if it is one word. Matching ignores both."""
    name = connection.scalars(select(repositories.c.name).filter_by(id=repository_id)).first() or ""
    readme = (
        section.trail or section.title for section in sections if section.path.lower().startswith("readme")
    )
    heading = next(readme, "").partition(" > ")[0]
    return f"{name.rpartition('/')[2]} {heading if heading.isalnum() else ''}"


def _passage(section: Section, score: float) -> Passage:
    return Passage(section.path, section.title, section.url, section.text, score)
