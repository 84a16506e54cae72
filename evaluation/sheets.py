"""Plain-text sheets for a labeller: all that people wrote, with logs cut short, and no sign of a score."""

import random
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from classifier.issue import Issue
from classifier.text.markdown import cut_at, fenced_code, without_comments

MAX_SHEET = 90_000
MAX_LINE = 1500
MAX_LOG = 2500
MAX_LOG_IN_A_COMMENT = 700
MAX_LOG_LINE = 500
ERRORS_KEPT = 4
COMMENTS_AT_EACH_END = 3
LONG_LIST = 12

_FOLD = re.compile(r"</?(?:details|summary)>")
_IMAGE = re.compile(r"!\[[^\]\n]{0,200}\]\([^)\s]{0,600}\)|<img [^>]{0,900}>")
_LONG_QUOTE = re.compile(r"^(>.*\n)(?:>.*\n?){3,}", re.MULTILINE)
_ESCAPE = re.compile(r"\x1b\[[0-9;]{0,12}m|[\x00-\x08\x0b-\x1f]")
_HARDWARE = re.compile(
    r"(?:Flags|Vulnerability [\w -]+|L\d[di]? cache|NUMA node\S*(?: CPU\(s\))?|BogoMIPS|Stepping|Byte Order"
    r"|Address sizes|CPU (?:op-mode\(s\)|family|(?:m.. )?MHz)|On-line CPU\(s\) list|\w+\(s\) per \w+):"
    r"|(?:SYS|NODE|PHB|PXB|PIX|NV#|X) +=|(?:GPU|NIC)\d+\s+(?:X|SYS|NODE|PHB|PXB|PIX|NV\d+)\b|NIC\d+: mlx"
)
_PACKAGE = re.compile(r"(?:\[(?:pip3?|conda)\] |- )?[\w.-]+(?:==| +)v?\d[\w.+!=-]*(?: +\S+){0,2}")
_FRAMEWORK = re.compile(r"torch|paddle|tensorflow|transformers|numpy|onnx|vllm|datasets|protobuf|fastdeploy")
_ERROR = re.compile(r"\w(?:Error|Exception)\b|\berror\b|\bfailed\b|\bfatal\b", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z][a-z']*[,.?!]?")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")


def pair_item(repository: str, issue: Issue, earlier: Sequence[Issue], *, asks_stance: bool) -> str:
    """A new issue and its search hits, shuffled so that their order tells nothing."""
    hits = sorted(earlier, key=lambda hit: hit.number or 0)
    random.Random(issue.number).shuffle(hits)
    parts = [_new_issue(repository, issue, asks_stance)]
    for hit in hits:
        key = f"pair,{repository},{issue.number},{hit.number}"
        parts.append(f"----- EARLIER ISSUE {hit.number}\nANSWER {key},VERDICT\n{abridge_thread(hit)}")
    return "\n\n".join(parts)


def comment_item(
    repository: str,
    issue: Issue,
    suggestions: str,
    comment: str,
    cited: Sequence[Issue],
    *,
    asks_stance: bool,
) -> str:
    """A new issue, a comment on it, and the earlier issues that the comment points to."""
    key = f"comment,{repository},{issue.number},{suggestions}"
    parts = [_new_issue(repository, issue, asks_stance)]
    parts.append(
        f"----- THE COMMENT TO JUDGE\nANSWER {key},VERDICT,FAULT\n{without_comments(comment).strip()}"
    )
    parts += [f"----- IT POINTS TO ISSUE {other.number}\n{abridge_thread(other)}" for other in cited]
    return "\n\n".join(parts)


def write_sheets(folder: Path, name: str, items: Iterable[str]) -> list[Path]:
    """Writes NAME-01.txt and so on in place of earlier sheets of that name. No item is split."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob(f"{name}-[0-9][0-9].txt"):
        stale.unlink()
    paths = []
    for count, sheet in enumerate(_packed(map(_folded, items)), 1):
        paths.append(folder / f"{name}-{count:02}.txt")
        paths[-1].write_text(sheet, encoding="utf-8")
    return paths


def abridge_thread(issue: Issue) -> str:
    """Title, body, and the comments: of a long thread the first and the last few."""
    parts = [f"Title: {issue.title}", abridge(issue.body, MAX_LOG) or "(no body)"]
    comments = [comment for comment in issue.comments if comment.body.strip() and not comment.is_bot]
    left_out = range(COMMENTS_AT_EACH_END, len(comments) - COMMENTS_AT_EACH_END)
    for position, comment in enumerate(comments):
        if position not in left_out:
            who = "the reporter" if comment.author == issue.author else comment.author
            said = _LONG_QUOTE.sub(r"\1> [... quote cut ...]\n", comment.body)
            parts.append(f"[Reply by {who}] {abridge(said, MAX_LOG_IN_A_COMMENT)}")
        elif position == left_out.start:
            parts.append(f"[... {len(left_out)} replies left out ...]")
    return "\n".join(parts)


def abridge(text: str, max_log: int) -> str:
    """Prose stays whole. A log or dump loses its repeats and, if still over `max_log`, its middle."""
    text = _FOLD.sub("", without_comments(_ESCAPE.sub("", text)))
    text = _IMAGE.sub("[image]", text)
    kept: list[str] = []
    for is_prose, run in groupby(_marked_lines(text), key=lambda marked: marked[0]):
        lines = [line for _, line in run]
        kept += lines if is_prose else _without_middle(_without_repeats(lines), max_log)
    return "\n".join(kept)


def _new_issue(repository: str, issue: Issue, asks_stance: bool) -> str:
    opened = f", opened {issue.created_at:%Y-%m-%d}" if issue.created_at else ""
    lines = ["=" * 60, f"NEW ISSUE {repository} {issue.number}{opened}"]
    if asks_stance:
        lines.append(
            f"ANSWER stance,{repository},{issue.number},WANTS,KNOWS_CAUSE,TRIED_FIXES,CLAIMS_REGRESSION"
        )
    return "\n".join([*lines, abridge_thread(issue)])


def _folded(item: str) -> str:
    lines = (textwrap.fill(line, MAX_LINE) if len(line) > MAX_LINE else line for line in item.split("\n"))
    return "\n".join(lines) + "\n\n"


def _packed(items: Iterable[str]) -> Iterator[str]:
    sheet = ""
    for item in items:
        if sheet and len(sheet) + len(item) > MAX_SHEET:
            yield sheet
            sheet = ""
        sheet += item
    if sheet:
        yield sheet


def _marked_lines(text: str) -> Iterator[tuple[bool, str]]:
    """Each line that is not blank, and whether a person wrote it."""
    for _, outside, fence in cut_at(text, fenced_code(text)):
        for stretch, is_fenced in ((outside, False), (text[fence.start : fence.end] if fence else "", True)):
            for line in filter(str.strip, stretch.split("\n")):
                yield not is_fenced and _is_prose(line), re.sub(r"(?<=\S)[ \t]{2,}", " ", line.rstrip())


def _is_prose(line: str) -> bool:
    words = line.split()
    plain = sum(bool(_WORD.fullmatch(word)) for word in words)
    if line.startswith("##") or len(_CHINESE.findall(line)) >= 4:
        return True
    return (
        not line.startswith(("  ", "\t")) and not words[0].endswith(":") and plain > max(2, len(words) * 0.6)
    )


def _without_repeats(log: Sequence[str]) -> list[str]:
    """Drops hardware tables and package lists (but for frameworks), and folds lines alike but for digits."""
    lines: list[str] = []
    told = (line for line in log if not _HARDWARE.match(line.strip()))
    for is_package, group in groupby(told, key=lambda line: bool(_PACKAGE.fullmatch(line.strip()))):
        run = list(group)
        if is_package and len(run) >= LONG_LIST:
            run = [*filter(_FRAMEWORK.search, run), "[... other packages left out ...]"]
        lines += run
    folded = []
    for _, group in groupby(lines, key=lambda line: re.sub(r"0x[0-9a-f]+|[\d\s]+", "", line)):
        run = list(group)
        folded += run if len(run) < 4 else [run[0], f"[... {len(run) - 2} such lines ...]", run[-1]]
    half = MAX_LOG_LINE // 2
    return [line if len(line) <= MAX_LOG_LINE else f"{line[:half]} [...] {line[-half:]}" for line in folded]


def _without_middle(log: list[str], limit: int) -> list[str]:
    """Keeps more of the end, where errors stand, and the first few error lines of the middle."""
    if sum(map(len, log)) <= limit:
        return log
    head = _lines_within(log, limit // 4)
    middle = log[head : len(log) - max(1, _lines_within(log[::-1], limit // 2))]
    errors = list(dict.fromkeys(filter(_ERROR.search, middle)))[:ERRORS_KEPT]
    errors = errors[: max(1, _lines_within(errors, limit // 4))]
    mark = f"[... {len(middle)} lines of log cut{', among them:' if errors else ' ...]'}"
    return [*log[:head], mark, *errors, *["...]"] * bool(errors), *log[head + len(middle) :]]


def _lines_within(lines: Sequence[str], characters: int) -> int:
    for count, line in enumerate(lines):
        if (characters := characters - len(line)) < 0:
            return count
    return len(lines)
