"""Whether two reports that show one message have one fault."""

import re
from pathlib import PureWindowsPath

from classifier.facts import Failure, Report
from classifier.failures.fingerprint import is_symptom
from knowledge.answers import setting
from knowledge.answers.likeness import Likeness
from knowledge.search.calibration import SAME
from knowledge.search.index import Match

_OPENING_CHARACTERS = 240
_LEAST_TYPED_WORDS = 3
_FULL_SENTENCE_WORDS = 7
_FRAMES_COMPARED = 3
_MOST_WORDS = 0.6

_WORD = re.compile(r"[a-z][a-z0-9_]+|[\u4e00-\u9fff]")
_ABOUT_HARDWARE = re.compile(
    r"cuda|cudnn|cublas|nccl|\bhip|hsa|miopen|rocm|rocblas|kfd|gpu|gfx|opencl|kernel", re.I
)
_NAMES_WHAT_IS_MISSING = re.compile(
    r"no module named|cannot import name|undefined (?:symbol|reference)|unexpected keyword|cannot open shared"
    r"|(?<!'NoneType' object) has no attribute|is not defined|before assignment|satisfies the requirement",
    re.IGNORECASE,
)
# Modules are renamed from one build to the next; a name of several words is enough.
_MISSING_FROM_A_MODULE = re.compile(r"\bmodule (?:\S+ )?(has no attribute '\w+_\w+')")
_NATIVE_SITE = re.compile(r"[\w-]+\.(?:cu|cuh|cc|cpp|hip|c|h):\d+")
_PATH = re.compile(r"(?<!\S)[^\s/\\]*[/\\]\S*")
_STATUS = re.compile(r"[A-Z]+(?:_[A-Z]+){2}")
_SIZE = re.compile(r"(?<=[\[( ,])\d+(?=L?[\]),])")
_VERSIONED_NAME = re.compile(r"[a-z](?:-|\.so\.)(\d+\.\d+)(?=[\w.]*(?:[:\s]|$))")
_MISSING_FILE = re.compile(
    r"(?<![\w.+-])[\w+-]+\.\w+(?=: No such file)|(?<=/)[\w-]+\.[a-z]+(?=\)| failed| not found)"
)
_QUOTED_NAME = re.compile(r"""(?<![\w'])['"`‘]([^\s'"`‘’]{2,200})['"`’]""")


def shared_error(report: Report, earlier: Report) -> tuple[Failure, Failure] | None:
    """Their root causes, if those read alike; also when a reporter typed only a part of the message."""
    one, other = report.error_hit, earlier.error_hit
    if not other:
        return None
    if not one:
        is_retold = not report.error and report.intent == "failure" and _is_shown(other, report.log)
        return (other, other) if is_retold else None
    is_same = one.fingerprint == other.fingerprint or _is_shown(one, other.headline)
    return (one, other) if is_same or _is_shown(other, one.headline) else None


def may_show(error: Failure, text: str) -> bool:
    """Far cheaper than reading the text. A reporter may have typed only the start, or only the end."""
    words, lowered = _key_words(error), text.lower()
    ends = (words[:_LEAST_TYPED_WORDS], words[-_LEAST_TYPED_WORDS:])
    return bool(words) and any(re.search(".{0,16}?".join(map(re.escape, end)), lowered) for end in ends)


def _key_words(error: Failure) -> list[str]:
    missing = _MISSING_FROM_A_MODULE.search(error.message[:_OPENING_CHARACTERS])
    return _WORD.findall(missing[1].lower()) if missing else _words(error)


def _is_shown(error: Failure, text: str) -> bool:
    words = _key_words(error)
    shown = " ".join(_WORD.findall(text.lower()))
    return len(words) >= _LEAST_TYPED_WORDS and f" {' '.join(words)} " in f" {shown} "


def compare_errors(
    report: Report, earlier: Report, errors: tuple[Failure, Failure], match: Match
) -> Likeness:
    likeness = Likeness(by_error=True)
    one, other = errors
    is_vague = is_symptom(one) or is_symptom(other)
    is_named = not is_vague and bool(_NAMES_WHAT_IS_MISSING.search(one.headline))
    if is_vague:
        likeness.add(-1.5, "many faults give this message")
    elif is_named:
        likeness.add(2.2, "both miss the same thing")
    else:
        is_full = min(len(_words(one)), len(_words(other))) >= _FULL_SENTENCE_WORDS
        likeness.add(
            1.7 if is_full or _STATUS.search(one.headline) else 1.3, "the message says little by itself"
        )
    if is_vague and len(sizes := _SIZE.findall(one.headline)) >= 2 and sizes == _SIZE.findall(other.headline):
        likeness.add(1.5, "even the numbers agree")
    if any(name(one) and name(other) and name(one).isdisjoint(name(other)) for name in (_names, _versions)):
        likeness.add(-4, "the message names something else")
    if not is_named and _shared_share(one, other) < _MOST_WORDS:
        likeness.add(-2, "the messages only begin alike")
    _compare_places(likeness, one, other, is_named=is_named, is_vague=is_vague)
    if not is_named:
        _compare_settings(likeness, report, earlier, bool(_ABOUT_HARDWARE.search(one.headline)))
    # The score is smoothed to fall with the rank, so it can understate this one pair.
    score = max(match.score, SAME if match.same_failure else 0)
    likeness.add(3 * (score - 0.5), "the reports have little else in common")
    return likeness


def _compare_places(
    likeness: Likeness, one: Failure, other: Failure, *, is_named: bool, is_vague: bool
) -> None:
    if set(_NATIVE_SITE.findall(one.headline)) & set(_NATIVE_SITE.findall(other.headline)):
        likeness.add(1, "it was raised in the same place")
        return
    here, there = _raised_in(one), _raised_in(other)
    if not here or not there:
        return
    shared = len(here & there)
    if not shared:
        likeness.add(-0.5 if is_named else -2, "it was raised somewhere else")
    elif shared >= 2:
        likeness.add((1.2 if is_vague else 0.8) * (shared - 1), "it was raised in the same place")


def _compare_settings(likeness: Likeness, report: Report, earlier: Report, is_about_hardware: bool) -> None:
    if setting.same_backend(report, earlier) is False:
        likeness.add(-3, "the same message under another backend")
    if setting.same_system(report, earlier) is False:
        likeness.add(-0.7, "the same message on another system")
    if (same := setting.same_model(report, earlier)) is not None:
        likeness.add(0.7 if same else -3.5, "the same message under another model")
    if is_about_hardware and (same := setting.same_gpu(report, earlier)) is not None:
        likeness.add(0.7 if same else -3.5, "the same message under another GPU")


def _words(error: Failure) -> list[str]:
    return _WORD.findall(error.message[:_OPENING_CHARACTERS].partition("\n")[0].lower())


def _shared_share(one: Failure, other: Failure) -> float:
    """Of the shorter message's words, paths aside."""
    here, there = (
        set(_WORD.findall(_PATH.sub(" ", e.headline[:_OPENING_CHARACTERS].lower()))) for e in (one, other)
    )
    return len(here & there) / max(1, min(len(here), len(there)))


def _names(error: Failure) -> set[str]:
    """Of a path, the file: folders differ from one machine to the next."""
    opening = error.headline[:_OPENING_CHARACTERS]
    quoted = _QUOTED_NAME.findall(opening) + _MISSING_FILE.findall(opening)
    return {re.sub(r"\d{3,}|_", "", PureWindowsPath(name).name.lower()) for name in quoted}


def _versions(error: Failure) -> set[str]:
    return set(_VERSIONED_NAME.findall(error.headline[:_OPENING_CHARACTERS]))


def _raised_in(error: Failure) -> set[tuple[str, str | None]]:
    frames = [frame for frame in error.frames if frame.role != "plumbing"][-_FRAMES_COMPARED:]
    return {(PureWindowsPath(frame.file).name.strip("_"), frame.function) for frame in frames}
