"""From stored entries to a corpus in memory, and from there on by just what changed."""

from collections.abc import Sequence
from itertools import islice

from sqlalchemy import Connection

from knowledge.search.corpus import Corpus
from knowledge.search.documents import Document, stored_document
from knowledge.search.entries import Stored, indexed_numbers, iter_stored
from knowledge.search.segment import MOST_ISSUES, Segment
from knowledge.search.weighting import Weighting

WEIGHTING_SAMPLE = 12_000
# Once this much of a history has changed, what is usual in it is learned again.
STALE_SHARE = 0.2
MOST_CHANGES = 10_000


def load_corpus(connection: Connection, repository_id: int, made_with: str) -> Corpus | None:
    numbers = indexed_numbers(connection, repository_id, made_with)
    chosen = numbers[:: len(numbers) // WEIGHTING_SAMPLE + 1]
    sample = _documents(list(iter_stored(connection, repository_id, made_with, numbers=chosen)))
    if not sample:
        return None
    weighting = Weighting(sample)
    del sample
    entries = (entry for entry in iter_stored(connection, repository_id, made_with) if entry.vector)
    segments = []
    while documents := _documents(list(islice(entries, MOST_ISSUES))):
        segments.append(Segment(documents, weighting))
    return Corpus(weighting, segments) if segments else None


class Mirror:
    """Follows one repository's stored entries. Changes go into small segments behind the loaded ones."""

    def __init__(self, repository_id: int, made_with: str) -> None:
        self.corpus: Corpus | None = None
        self._place = (repository_id, made_with)
        self._sequence = 0
        self._room = 0  # for changes, before everything is loaded again
        self._fresh: list[list[Document]] = []  # what each of the last segments was made from
        self._deleted: list[int] = []

    def follow(self, connection: Connection, sequence: int) -> None:
        if sequence == self._sequence:
            return
        changes = list(islice(iter_stored(connection, *self._place, after=self._sequence), self._room + 1))
        if self.corpus and sequence > self._sequence and len(changes) <= self._room:
            self._room -= len(changes)
            self.corpus = self._extended(self.corpus, changes)
        else:
            self.corpus, self._fresh, self._deleted = None, [], []
            self.corpus = load_corpus(connection, *self._place)
            self._room = min(int(len(self.corpus or ()) * STALE_SHARE), MOST_CHANGES)
        self._sequence = sequence

    def _extended(self, corpus: Corpus, changes: Sequence[Stored]) -> Corpus:
        self._deleted += [entry.number for entry in changes if not entry.vector]
        segments = list(corpus.segments)
        if documents := _documents(changes):
            # Like carrying in addition: few segments, and no issue is indexed more than a few times.
            while self._fresh and len(self._fresh[-1]) <= 4 * len(documents):
                documents = self._fresh.pop() + documents
                segments.pop()
            self._fresh.append(documents)
            segments.append(Segment(documents, corpus.weighting))
        return Corpus(corpus.weighting, segments, self._deleted)


def _documents(entries: Sequence[Stored]) -> list[Document]:
    return [stored_document(entry) for entry in entries if entry.vector]
