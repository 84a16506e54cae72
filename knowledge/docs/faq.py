"""The questions of an FAQ that are no headings: bold lines, list items, `Q:` lines and folded sections."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import dedent

from knowledge.docs.table import Section

_ITEM = re.compile(r"[-*+] +|\d{1,3}(?:[.)] +|、)")
_LABEL = re.compile(r"(?:Q(?:uestion)? ?\d*|问题?\d*)\s*[:：.、](?:\*\*|__)?\s*")
_BOLD = re.compile(r"(\*\*|__)(?P<question>[^*]{4,200}?)\1(?P<rest>.*)")
_SUMMARY = re.compile(r"(?:<details[^<>]*>\s*)?<summary>(?P<question>.{4,300})</summary>(?P<rest>.*)")
_ANSWER_LABEL = re.compile(r"\A(?:[-*] )?(?:\*\*)?(?:A(?:nswer)?\d*|答案?\d*)(?:\*\*)?[:：](?:\*\*)? *")
_FOLD = re.compile(r"</?details[^<>]*>")
_FAQ = re.compile(r"faq|frequently.asked|q ?& ?a\b|常见问题", re.IGNORECASE)
_FENCES = ("```", "~~~")


def is_faq(place: str) -> bool:
    """By a page's name or its headings."""
    return bool(_FAQ.search(place))


def faq_entries(sections: Sequence[Section]) -> frozenset[Section]:
    """A manual's heading may ask something too, but alone on its page and only to introduce a topic."""
    titles = {(section.path, section.title) for section in sections}
    headings, questions = (
        Counter(path for path, _ in titles),
        Counter(path for path, title in titles if _asks(title)),
    )
    return frozenset(
        section
        for section in sections
        if is_faq(f"{section.path} {section.trail}")
        or (_asks(section.title) and questions[section.path] >= min(2, headings[section.path] / 3))
    )


def split_questions(block: str, *, in_faq: bool) -> Iterator[tuple[str | None, str]]:
    """Each question with what follows it in the block; None for what precedes the first."""
    lines = block.split("\n")
    is_list = sum(bool(_ITEM.match(line)) for line in lines) > 1
    question, first, start, is_code = None, "", 0, False
    for position, line in enumerate(lines):
        is_code ^= line.lstrip().startswith(_FENCES)
        following = "".join(lines[position + 1 : position + 3])
        # A list of questions without answers is a checklist.
        is_answered = not is_list or (bool(following) and not _ITEM.match(following))
        may_be_bare = is_answered and (position == 0 or bool(_ITEM.match(line)))
        if not is_code and (found := _question(line, may_be_bare=may_be_bare, in_faq=in_faq)):
            yield question, _answer(first, lines[start:position])
            (question, first), start = found, position + 1
    yield question, _answer(first, lines[start:])


def without_label(title: str) -> str:
    """A number or `Q:` says nothing of what is asked."""
    for label in (_ITEM, _LABEL):
        title = title[found.end() :] if (found := label.match(title)) else title
    return title


def _question(line: str, *, may_be_bare: bool, in_faq: bool) -> tuple[str, str] | None:
    """With the start of its answer, if that is on the same line."""
    if summary := _SUMMARY.fullmatch(line.strip()):
        return (summary["question"], summary["rest"]) if in_faq or _asks(summary["question"]) else None
    text = line.removeprefix(">").lstrip() if line.startswith(">") else line.rstrip()
    text = text[item.end() :] if (item := _ITEM.match(text)) else text
    if bold := _BOLD.fullmatch(text):
        is_title = in_faq and may_be_bare and not bold["rest"] and not bold["question"].endswith((":", "："))
        if is_title or _asks(bold["question"]):
            return bold["question"], bold["rest"]
    if _LABEL.match(text.lstrip("*_")) or (may_be_bare and 6 <= len(text) <= 200 and _asks(text)):
        return without_label(text.strip("*_ ")).strip("*_ "), ""
    return None


def _asks(text: str) -> bool:
    return re.sub(r"<[^<>]*>", "", text).rstrip("*_ ").endswith(("?", "？"))


def _answer(first: str, lines: Sequence[str]) -> str:
    text = "\n".join(filter(None, [first.lstrip(" :：—-"), dedent("\n".join(lines))]))
    return _ANSWER_LABEL.sub("", _FOLD.sub("", text).strip("\n"))
