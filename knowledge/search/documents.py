"""An issue as the index sees it."""

from dataclasses import dataclass

import numpy as np

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.search.activity import Activity, read_activity
from knowledge.search.embedder import Vectors
from knowledge.search.entries import Stored
from knowledge.search.terms import Terms, hashed, read_terms


@dataclass(frozen=True, slots=True)
class Document:
    number: int
    fingerprint: int  # hashed; 0 without an error
    vector: Vectors
    terms: Terms
    activity: Activity


def read_document(issue: Issue, report: Report, vector: Vectors, repository: str = "") -> Document:
    fingerprint = hashed(report.error.fingerprint) if report.error else 0
    return Document(
        issue.number or 0, fingerprint, vector, read_terms(report), read_activity(issue, repository)
    )


def stored_document(entry: Stored) -> Document:
    return Document(
        entry.number,
        hashed(entry.fingerprint) if entry.fingerprint else 0,
        unpack_vector(entry.vector),
        Terms.unpack(entry.terms),
        Activity.unpack(entry.activity),
    )


def pack_vector(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack_vector(packed: bytes) -> Vectors:
    return np.frombuffer(packed, "<f2").astype(np.float32)
