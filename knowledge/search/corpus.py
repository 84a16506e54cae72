"""One repository's issues in memory: inverted indexes in segments, compared with a report as a whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from knowledge.search.documents import EVENT, Document, Kind
from knowledge.search.embedder import Vectors
from knowledge.search.weighting import CHANNELS, Bag, Channel, Weighting, find

# Lighter terms are the commonest: they fill most of an index and change no order.
LIGHTEST_TERM = 0.02
_STEPS = 255

# Each compares one channel of the report with one of the earlier issues.
PROBES: dict[str, tuple[Channel, Channel]] = {channel: (channel, channel) for channel in CHANNELS} | {
    "title_in_text": ("title", "text"),
    "text_in_title": ("text", "title"),
}
SIMILARITIES = ("vector", *PROBES)
# Bounds the memory that building one takes.
MOST_ISSUES = 24_000

FACTS = np.dtype(
    [
        ("number", "i8"),
        ("fingerprint", "u4"),
        ("title_length", "u2"),
        ("prose_length", "u2"),
        ("length", "u2"),
    ]
)

Indices = NDArray[np.intp]
NEVER = np.iinfo(np.int64).max
# An issue that cites more is a list or a roadmap, and says little about any one of them.
MOST_CITED = 5


@dataclass(frozen=True, slots=True)
class Query:
    """A report, weighted as the corpus is."""

    document: Document
    vector: Vectors
    bags: dict[Channel, Bag]


@dataclass(frozen=True, slots=True)
class Hits:
    """The postings of a bag's terms, one term's after another's."""

    bag: Bag
    size: int
    terms: NDArray[np.intp]  # as positions in the bag
    counts: NDArray[np.int32]  # of postings, by term
    rows: NDArray[np.intp]
    weights: NDArray[np.uint8]

    def cosines(self) -> NDArray[np.floating]:
        asked = (self.bag.counts[self.terms] / _STEPS).repeat(self.counts)
        return np.bincount(self.rows, self.weights * asked, self.size).astype(np.float32)

    def weights_in(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        """What each term of the bag weighs in each of these rows."""
        positions = np.full(self.size, -1, np.int16)
        positions[rows] = np.arange(len(rows))
        hits = np.flatnonzero(positions[self.rows] >= 0)
        terms = self.terms[self.counts.cumsum().searchsorted(hits, "right")]
        weights = np.zeros((len(rows), len(self.bag.terms)), np.float32)
        weights[positions[self.rows[hits]], terms] = self.weights[hits] / _STEPS
        return weights


class Postings:
    """For each term, the rows that hold it and its weights there: about three bytes a posting."""

    def __init__(self, bag: Bag, size: int) -> None:
        kept = bag.counts >= LIGHTEST_TERM
        self._size = size
        self._terms = bag.terms
        self._starts = np.r_[np.int32(0), kept.cumsum(dtype=np.int32)][bag.starts]
        self._rows = bag.rows[kept].astype(np.min_scalar_type(size))
        self._weights = np.rint(bag.counts[kept] * _STEPS).astype(np.uint8)

    def look_up(self, bag: Bag) -> Hits:
        places, is_known = find(self._terms, bag.terms)
        terms = np.flatnonzero(is_known & (bag.counts >= LIGHTEST_TERM))
        starts, ends = self._starts[places[terms]], self._starts[places[terms] + 1]
        spans = [slice(0), *map(slice, starts.tolist(), ends.tolist())]
        rows = np.concatenate([self._rows[span] for span in spans], dtype=np.intp)
        weights = np.concatenate([self._weights[span] for span in spans])
        return Hits(bag, self._size, terms, ends - starts, rows, weights)


class Segment:
    """Issues indexed together. A segment never changes, so threads share it without a lock."""

    def __init__(self, documents: Sequence[Document], weighting: Weighting) -> None:
        self.facts = np.array([_facts(document) for document in documents], FACTS)
        self.events = np.frombuffer(b"".join(d.activity.events.data for d in documents), EVENT)
        self.event_rows = np.arange(len(documents)).repeat([len(d.activity.events) for d in documents])
        self.vectors = weighting.whiten(np.array([document.vector for document in documents]))
        issues = [document.terms for document in documents]
        self._postings = {c: Postings(weighting.weigh(issues, c), len(issues)) for c in CHANNELS}
        comments = [terms for document in documents for terms in document.activity.comment_terms()]
        self._comments = Postings(weighting.weigh(comments, "gist"), len(comments))

    def __len__(self) -> int:
        return len(self.facts)

    def compare(self, query: Query, out: NDArray[np.float32]) -> dict[str, Hits]:
        """Fill `out` with a row of cosines for each of SIMILARITIES; return the hits of each probe."""
        out[0] = self.vectors @ query.vector
        hits = {
            name: self._postings[held].look_up(query.bags[asked]) for name, (asked, held) in PROBES.items()
        }
        for row, found in enumerate(hits.values(), 1):
            out[row] = found.cosines()
        return hits

    def compare_comments(self, query: Query) -> NDArray[np.floating]:
        return self._comments.look_up(query.bags["gist"]).cosines()


@dataclass(frozen=True, slots=True)
class Comparison:
    """A report against everything in a corpus."""

    similarities: NDArray[np.float32]  # by kind of similarity and row
    comments: NDArray[np.floating]  # in the order of `Corpus.comments`
    hits: list[dict[str, Hits]]  # by segment and probe


class Events:
    """Events of one kind: on which row, when, and with what value."""

    def __init__(self, rows: Indices, times: NDArray[np.int64], values: NDArray[np.integer]) -> None:
        order = np.argsort(rows, kind="stable")
        self.rows, self.times = rows[order], times[order]
        self.values: Indices = values[order].astype(np.intp)

    def on(self, rows: Indices) -> tuple[Indices, Indices]:
        """The events on these rows, and for each the position of its row among them."""
        starts = self.rows.searchsorted(rows)
        counts = self.rows.searchsorted(rows, "right") - starts
        owners = np.arange(len(rows)).repeat(counts)
        return np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners], owners


class Corpus:
    """Rows run through the segments in order. An issue's last row stands for it, unless it is `deleted`."""

    def __init__(
        self, weighting: Weighting, segments: Sequence[Segment], deleted: Sequence[int] = ()
    ) -> None:
        self.weighting, self.segments = weighting, tuple(segments)
        self._starts = np.cumsum([0, *map(len, segments)])
        self.facts = np.concatenate([segment.facts for segment in segments])
        self.numbers = self.facts["number"].copy()
        self.fingerprints = self.facts["fingerprint"].copy()
        numbers, from_end = np.unique(self.numbers[::-1], return_index=True)
        exists = ~np.isin(numbers, deleted)
        self.sorted_numbers, self.sorted_rows = numbers[exists], (len(self.numbers) - 1 - from_end)[exists]
        # How many issues came before each row's; a row that no longer stands comes after them all.
        self.places = np.full(len(self.numbers), len(self.numbers), np.int32)
        self.places[self.sorted_rows] = np.arange(len(self.sorted_rows))
        self._read_events()

    def __len__(self) -> int:
        return len(self.sorted_rows)

    def compare(self, query: Query) -> Comparison:
        similarities = np.empty((len(SIMILARITIES), len(self.numbers)), np.float32)
        hits = [
            segment.compare(query, similarities[:, start : start + len(segment)])
            for start, segment in zip(self._starts, self.segments, strict=False)
        ]
        comments = np.concatenate([segment.compare_comments(query) for segment in self.segments])
        return Comparison(similarities, comments, hits)

    def shared_terms(self, comparison: Comparison, probe: str, rows: Indices) -> NDArray[np.float32]:
        """What each of the report's terms weighs in each of the rows."""
        weights = np.empty((len(rows), len(comparison.hits[0][probe].bag.terms)), np.float32)
        for (start, end), hits in zip(pairwise(self._starts), comparison.hits, strict=True):
            inside = (start <= rows) & (rows < end)
            weights[inside] = hits[probe].weights_in(rows[inside] - start)
        return weights

    def vectors(self, rows: Indices) -> Vectors:
        held_by = self._starts.searchsorted(rows, "right") - 1
        return np.array(
            [self.segments[s].vectors[row - self._starts[s]] for s, row in zip(held_by, rows, strict=True)]
        )

    def links(self) -> dict[int, set[int]]:
        """For each issue, the earlier ones that people tied it to, on either thread."""
        sources, targets = self.numbers[self.cites.rows].tolist(), self.numbers[self.cites.values].tolist()
        links: dict[int, set[int]] = {}
        for pair in zip(sources, targets, strict=True):
            links.setdefault(max(pair), set()).add(min(pair))
        return {number: links[number] for number in sorted(links) if len(links[number]) <= MOST_CITED}

    def _read_events(self) -> None:
        events = np.concatenate([segment.events for segment in self.segments])
        rows = np.concatenate(
            [segment.event_rows + start for start, segment in zip(self._starts, self.segments, strict=False)]
        )
        kinds, times, values = events["kind"].copy(), events["time"], events["value"]
        self.opened, self.authors = times[kinds == Kind.OPENED], values[kinds == Kind.OPENED]
        self.closed = np.full(len(self.numbers), NEVER)
        self.closed[rows[kinds == Kind.CLOSED]] = times[kinds == Kind.CLOSED]
        self.comments, self.shown_errors = (
            Events(rows[kinds == kind], times[kinds == kind], values[kinds == kind])
            for kind in (Kind.COMMENTED, Kind.SHOWED_ERROR)
        )
        self._read_citations(events[kinds == Kind.CITED], rows[kinds == Kind.CITED])

    def _read_citations(self, events: NDArray[np.void], sources: Indices) -> None:
        numbers, projects = events["value"], events["detail"]
        kept = np.isin(numbers, self.sorted_numbers) & (self.places[sources] < len(self))
        kept &= (numbers != self.numbers[sources]) & np.isin(projects, (0, self.weighting.project))
        sources, times = sources[kept], events["time"][kept]
        targets = self.sorted_rows[self.sorted_numbers.searchsorted(numbers[kept])]
        _, firsts = np.unique(sources * len(self.numbers) + targets, return_index=True)
        self.cites = Events(sources[firsts], times[firsts], targets[firsts])
        self.cited_by = Events(targets[firsts], times[firsts], sources[firsts])


def _facts(document: Document) -> tuple[int, ...]:
    terms = document.terms
    return document.number, document.fingerprint, len(terms.title), len(terms.prose), len(terms.body)
