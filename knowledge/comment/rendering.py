"""From a decision to Markdown: the fix and why, related issues, what is missing, the footer."""

import math
import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from classifier.facts import Language, Report
from classifier.text.secrets import shortened
from knowledge.comment.wording import WORDING, Wording
from knowledge.decision import Fix, Missing, Similar
from knowledge.quoting import blockquote, code, fenced, link, plain

MAX_ERROR_CHARACTERS = 140
MAX_TITLE_CHARACTERS = 90
SCREEN_LINES = 30
SCREEN_COLUMNS = 110
_LINK_TARGET = re.compile(r"\]\([^\s()]+\)")
_FACT_NAMES = {
    "os": "OS",
    "gpu": "GPU",
    "gpu_arch": "GPU architecture",
    "cpu_arch": "CPU",
    "python": "Python",
    "cuda": "CUDA",
    "cuda_build": "a build for CUDA",
    "cuda_toolkit": "CUDA toolkit",
    "cuda_driver_max": "a driver for CUDA",
    "cudnn": "cuDNN",
    "rocm": "ROCm",
    "nccl": "NCCL",
}


def render_comment(
    report: Report, fixes: Sequence[Fix], related: Sequence[Similar], missing: Sequence[Missing]
) -> str:
    words = WORDING[report.language]
    blocks = [block for position, fix in enumerate(fixes) for block in _fix(fix, fixes[:position], words)]
    if related:
        blocks += [words.related if fixes else words.reported_before, _list(related, words)]
        if not fixes and report.error_hit:
            blocks.append(words.matched.format(line=_error(report.error_hit.headline)))
    for fact in missing:
        is_all = not blocks and report.error
        lead = words.missing.format(line=_error(report.error.headline)) if is_all and report.error else None
        blocks.append(f"{lead or words.missing_too} {fact.question}")
        blocks += [words.command, fenced(fact.command)] if fact.command else []
    return "\n\n".join([*blocks, f"_{words.footer}_"])


def fits_a_screen(comment: str) -> bool:
    """As GitHub lays it out: long lines wrap, and a link shows only its text."""
    lines = [_LINK_TARGET.sub("", line) for line in comment.split("\n") if line.strip("> ")]
    return sum(math.ceil(cell_len(line) / SCREEN_COLUMNS) for line in lines) <= SCREEN_LINES


def render_similar(similar: Sequence[Similar], language: Language = "en", limit: int = 5) -> str:
    """The reply to `/knownfix similar`."""
    words = WORDING[language]
    return f"{words.similar}\n\n{_list(similar[:limit], words)}" if similar else words.nothing_similar


def _fix(fix: Fix, above: Sequence[Fix], words: Wording) -> Iterator[str]:
    if fix.kind == "catalogue":
        follows_a_thread = above and above[-1].kind != "catalogue"
        yield f"{words.also_known if follows_a_thread else words.leads[fix.kind]} {fix.advice}"
    else:
        place = _issue(fix.thread, words) if fix.thread else link(fix.title, fix.source or "")
        lead = words.leads[fix.kind].format(place=place)
        yield f"{lead} {fix.advice}" if fix.kind == "release" else f"{lead}\n\n{blockquote(fix.advice)}"
    why = []
    if fix.matched and not any(other.matched for other in above):
        why.append(words.matched.format(line=_error(fix.matched)))
    elif not fix.matched and fix.kind != "catalogue":
        why.append(words.matched_words)
    if deciding := dict(fix.facts):
        if "gpu" in deciding:
            deciding.pop("gpu_arch", None)
        facts = (f"{plain(_FACT_NAMES.get(name, name))} {code(value)}" for name, value in deciding.items())
        why.append(words.matched_facts.format(facts=", ".join(facts)))
    if fix.source:
        why.append(link(words.source, fix.source))
    if why:
        yield " ".join(why)


def _list(issues: Sequence[Similar], words: Wording) -> str:
    return "\n".join(f"- {_issue(issue, words)} ({words.states[_state(issue)]})" for issue in issues)


def _state(issue: Similar) -> str:
    return "solved" if issue.solved and issue.state == "closed" else issue.state


def _issue(issue: Similar, words: Wording) -> str:
    name = " ".join(filter(None, (issue.repository, words.issue.format(number=issue.number))))
    title = shortened(issue.title, MAX_TITLE_CHARACTERS) if issue.may_repeat_title else ""
    return link(f"{name}: {title}" if title else name, issue.url)


def _error(line: str) -> str:
    return code(shortened(line.rstrip(". "), MAX_ERROR_CHARACTERS))
