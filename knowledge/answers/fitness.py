"""Reasons why what solved the same problem is still no use to this reporter."""

import re

from classifier.environment import gpu_architecture
from classifier.environment.gpus import find_gpus
from classifier.facts import Report
from classifier.issue import Issue
from knowledge.answers.setting import generation
from knowledge.threads.resolution import Resolution

# A longer thread has mostly moved on from its first error.
_SHORT_THREAD = 8
# Settings, flags and pinned versions: what an answer tells its reader to type.
_REMEDY = re.compile(
    r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+=[\w.,]*\w|(?<![\w-])--[a-z]+(?:[-_][a-z]+)+|[\w-]+==\d[\w.]*\w", re.ASCII
)
_COMMAND = re.compile(r"^[\s`$]*(?:sudo|pip3?|conda|apt|export|python3?|docker|git) \S", re.MULTILINE)
_INSTALL = re.compile(r"\binstall lib[\w-]+")
_TARGET = re.compile(r"\bgfx ?(\d[\da-f]{2,3})\b", re.IGNORECASE)
_ABOUT_A_CARD = re.compile(
    r"\b(?:gfx\w*|navi ?\d*|gpus?|cards?|devices?|asics?|hardware)\b|显卡", re.IGNORECASE
)
_PLANS = re.compile(
    r"\b(?:soon|currently|yet|for now|right now|at (?:this|the) (?:time|moment)|road ?map|upcoming|latest"
    r"|(?:next|this) (?:release|version|week|month|year)|will (?:not |likely )?(?:be|support|land))\b"
    r"|目前|暂时?不|即将|下个版本|最新",
    re.IGNORECASE,
)
_YEARS_THAT_PLANS_HOLD = 0.15
_VERSION = re.compile(r"(?<![\d.])\d+\.\d")
_LEANS_ON_THE_THREAD = re.compile(
    r"(?<!\bor )(?<!\band )\babove\b(?! v?\d)|楼上|如上"
    r"|\bfor confirming|^\W*(?:did|do|have|are) you\b|\bi(?:'m| am) not (?:aware|sure)"
    r"|\A\W*(?:that is|and also|as (?:i|we) (?:said|mentioned))\b"
    r"|^.{0,4}\d{4}-\d\d-\d\d \d\d:\d\d|\bbut\b[^.\n]{0,80}(?:error|fail|cannot|not found)",
    re.IGNORECASE | re.MULTILINE,
)


def misfit(answer: str, report: Report, earlier: Report) -> str | None:
    """Why the thread is not even worth listing. `earlier` is the report that was given the answer."""
    remedies = [remedy for remedy in _REMEDY.findall(answer) if remedy not in earlier.log]
    if remedies and all(remedy in report.log for remedy in remedies):
        return "the reporter already does what its answer says"
    if _is_for_another_gpu(answer, report, earlier):
        return "its answer is about another GPU"
    return None


def is_known_to(report: Report, advice: str) -> bool:
    """Whether the reporter's own words name the remedy. One flag may just be part of their command."""
    said = f"{report.title}\n{report.prose}".replace("_", "-").lower()
    shown = "\n".join(failure.message for failure in report.failures).replace("_", "-").lower()
    remedies = {r.replace("_", "-").lower() for r in _REMEDY.findall(advice) + _INSTALL.findall(advice)}
    named = [remedy for remedy in remedies if remedy in said and remedy not in shown]
    return len(named) > 1 or any(not remedy.startswith("--") for remedy in named)


def stands_alone(resolution: Resolution, thread: Issue, report: Report, earlier: Report) -> bool:
    """Whether a later reporter can act on the quotation without reading the thread."""
    text, card = resolution.excerpt, earlier.fact("gpu_arch")
    if report.intent == "wish" and earlier.intent not in ("wish", "question"):
        return False
    if report.error and resolution.kind == "verdict" and _ABOUT_A_CARD.search(text):
        return card is not None and card == report.fact("gpu_arch") and not _LEANS_ON_THE_THREAD.search(text)
    if card and _named_cards(text) and not report.fact("gpu_arch"):
        return False
    if report.error and (_is_concrete(text) or resolution.kind == "change"):
        return True
    return len(thread.comments) <= _SHORT_THREAD and not _LEANS_ON_THE_THREAD.search(text)


def has_aged(answer: str, *, years: float, is_past: bool) -> bool:
    """Words about plans hold for weeks, and words about versions until the project has moved on."""
    if _PLANS.search(answer):
        return is_past or years > _YEARS_THAT_PLANS_HOLD
    return is_past and bool(_VERSION.search(answer))


def _is_concrete(text: str) -> bool:
    return bool(_REMEDY.search(text) or _COMMAND.search(text))


def _is_for_another_gpu(answer: str, report: Report, earlier: Report) -> bool:
    """An answer that names cards is about the card that failed: the earlier reporter's, or else the first."""
    named = _named_cards(answer)
    theirs = generation(report.fact("gpu_arch"))
    return bool(named and theirs) and theirs != generation(earlier.fact("gpu_arch") or named[0])


def _named_cards(text: str) -> list[str]:
    named = [architecture for gpu in find_gpus(text) if (architecture := gpu_architecture(gpu.name))]
    return named + [f"gfx{target.lower()}" for target in _TARGET.findall(text)]
