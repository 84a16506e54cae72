"""Fixed rules for a short history: an issue's kind and a few facts, matched to labels by name."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from classifier.environment import os_family
from classifier.facts import Report
from classifier.labels.bounds import recency_weights, supported_precision
from classifier.labels.examples import Example
from classifier.labels.names import kind_of, subject

_NAMES = {
    "rocm": re.compile(r"(?:amd )?(?:rocm|hip)|amd(?: ?gpus?)?"),
    "windows": re.compile(r"(?:ms |microsoft )?windows|win"),
    "macos": re.compile(r"mac ?(?:os)? ?x?|osx"),
    "build": re.compile(r"build(?:ing)?(?: (?:install|failures?|errors?|issues?|problems?))?|编译(?:问题)?"),
    "docs": re.compile(r"docs?|documentation|文档(?:问题)?"),
}

_BUILD_FAILURE = re.compile(
    r"\b(?:build|compilation) (?:from source )?(?:fail|error|is broken)"
    r"|(?:fail(?:s|ed|ure)?|unable|error) (?:to |when |while )?"
    r"(?:build|compil)\w* (?:\S+ )?(?:from source|wheel)"
    r"|failed building wheel|ninja: build stopped|cmake error"
    r"|\bg?make(?:\[\d+\])?: \*\*\*|undefined reference to|编译(?:失败|报错|错误|出错)",
    re.IGNORECASE,
)
_DOCS = re.compile(
    r"^\W*(?:docs?|documentation|文档)\s*[]:：】]|\btypos? in\b.*\b(?:doc|readme|tutorial)", re.I
)


@lru_cache(maxsize=8192)
def topic_of(label: str) -> str | None:
    named = (topic for topic, pattern in _NAMES.items() if pattern.fullmatch(subject(label)))
    return kind_of(label) or next(named, None)


def plain_topics(report: Report) -> list[str]:
    """What the report plainly is. A platform counts only where something fails on it."""
    if _DOCS.search(report.title):
        return ["docs"]
    if report.intent == "wish":
        return ["feature"]
    error = report.error_hit
    if report.intent != "failure" and not error:
        return ["question"] if report.intent == "question" else []
    topics = []
    if _BUILD_FAILURE.search(report.title) or (error and _BUILD_FAILURE.search(report.log)):
        topics.append("build")
    elif error and report.intent == "failure":
        topics.append("bug")
    if report.fact("accelerator") == "amd" or report.fact("build") == "rocm":
        topics.append("rocm")
    if (family := os_family(report.fact("os") or "")) in ("windows", "macos"):
        topics.append(family)
    return topics


def plain_precision(examples: Sequence[Example], reports: Sequence[Report]) -> dict[str, float]:
    """Per label that a rule stands for, the precision that the maintainers' verdicts support."""
    found = [plain_topics(report) for report in reports]
    weights = recency_weights(len(examples))
    precision = {}
    for label in sorted({label for example in examples for label in example.given if topic_of(label)}):
        verdicts = np.array([example.verdict(label) for example in examples], np.float32)
        judged = np.array([topic_of(label) in topics for topics in found]) & ~np.isnan(verdicts)
        precision[label] = supported_precision(verdicts[judged], weights[judged])
    return precision
