"""Which files are documentation, and how one is cut into passages: at its headings and an FAQ's questions."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from textwrap import dedent

from markdown_it import MarkdownIt

from classifier.text import unix_line_ends
from classifier.text.markdown import fenced_lines
from knowledge.docs.table import Section
from knowledge.quoting import fenced

MAX_DOCUMENT_CHARACTERS = 500_000
# A longer section goes on in another passage under the same heading.
PASSAGE_CHARACTERS = 900
_LEAST_LETTERS = 12

_SUFFIXES = frozenset({".md", ".markdown", ".mdx", ".rst"})
_DOC_FOLDER = re.compile(r"docs?(?:[_-]\w+)?|documentation|guides?|tutorials?|wiki|faqs?")
_FOREIGN_FOLDER = re.compile(
    r"\..*|_build|_?templates|node_modules|third[_-]?party|3rdparty|vendor|tests?|site-packages"
)
_HELP_FILE = re.compile(r"faq|troubleshoot|常见问题")
_NO_HELP = re.compile(
    r"change[-_]?log|changes|history|news|release[-_]?notes?|licen[sc]e|notice|code[-_]of[-_]conduct|authors|agents|claude|.*_template"
)
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
# Sphinx's and MkDocs's own lines: labels, the fences of notes, and their options.
_SITE_MARKUP = re.compile(r"^(?:\([\w-]+\)=|:{3,}.*|(?:!!!|\?\?\?\+?) \w+.*|:[\w-]+:(?: .*)?)$", re.MULTILINE)
_ROLE = re.compile(r"\{[\w:-]{1,20}\}(?=`)")
_BLOCKS = MarkdownIt("commonmark").disable("inline")
_INLINE = MarkdownIt("commonmark")

# An FAQ's questions that are no headings: bold lines, list items, `Q:` lines and folded sections.
_ITEM = re.compile(r"[-*+] +|\d{1,3}(?:[.)] +|、)")
_LABEL = re.compile(r"(?:Q(?:uestion)? ?\d*|问题?\d*)\s*[:：.、](?:\*\*|__)?\s*")
_BOLD = re.compile(r"(\*\*|__)(?P<question>[^*]{4,200}?)\1(?P<rest>.*)")
_SUMMARY = re.compile(r"(?:<details[^<>]*>\s*)?<summary>(?P<question>.{4,300})</summary>(?P<rest>.*)")
_ANSWER_LABEL = re.compile(r"\A(?:[-*] )?(?:\*\*)?(?:A(?:nswer)?\d*|答案?\d*)(?:\*\*)?[:：](?:\*\*)? *")
_FOLD = re.compile(r"</?details[^<>]*>")
_FAQ = re.compile(r"faq|frequently.asked|q ?& ?a\b|常见问题", re.IGNORECASE)

# reStructuredText
_RULE = re.compile(r"([=\-~^\"'`#*+_:.])\1{2,}\s*")
_DIRECTIVE = re.compile(r"\s*\.\.(?: +([\w:-]+)::(.*)|\s.*|)$")
_OPTION = re.compile(r"\A(?:\s*:[\w-]+:.*\n)+")
_CODE_DIRECTIVES = frozenset({"code", "code-block", "sourcecode", "parsed-literal", "testcode", "doctest"})
_PROSE_DIRECTIVES = frozenset(
    {"note", "tip", "warning", "important", "caution", "attention", "hint", "seealso", "admonition"}
    | {"tab", "tabs", "tab-set", "tab-item", "dropdown"}
)
_MAX_NESTING = 8
_RST_INLINE = re.compile(
    r"``(?P<code>[^`]+)``|(?P<role>:[\w:]{1,30}:)?`(?P<text>[^`<]*)(?:<(?P<target>[^`<>]*)>)?`(?P<link>_{0,2})"
)


@dataclass(slots=True)
class _Part:
    title: str
    trail: str
    anchor: str
    blocks: list[str] = field(default_factory=list)


def is_document(path: str) -> bool:
    """For a path within a repository: its top-level pages, its docs folders, and any FAQ."""
    file = PurePosixPath(path.lower())
    folders = file.parts[:-1]
    if (
        file.suffix not in _SUFFIXES
        or _NO_HELP.fullmatch(file.stem)
        or any(map(_FOREIGN_FOLDER.fullmatch, folders))
    ):
        return False
    return not folders or any(map(_DOC_FOLDER.fullmatch, folders)) or bool(_HELP_FILE.search(file.stem))


def split_document(path: str, text: str, url: str) -> list[Section]:
    """`url` is the document's page on GitHub."""
    text = unix_line_ends(text[:MAX_DOCUMENT_CHARACTERS]).replace("\0", "").lstrip("\ufeff")
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    markdown = _rst_to_markdown(text) if path.lower().endswith(".rst") else _FRONT_MATTER.sub("", text)
    return [
        Section(path, part.title, part.trail, f"{url}#{part.anchor}" if part.anchor else url, passage)
        for part in _parts(markdown, PurePosixPath(path).stem)
        for passage in _passages(part.blocks)
    ]


def faq_entries(sections: Sequence[Section]) -> frozenset[Section]:
    """The sections on an FAQ page, or under one of several headings that ask: a lone one opens a topic."""
    titles = {(section.path, section.title) for section in sections}
    headings = Counter(path for path, _ in titles)
    questions = Counter(path for path, title in titles if _ends_in_question_mark(title))
    return frozenset(
        section
        for section in sections
        if _FAQ.search(f"{section.path} {section.trail}")
        or (
            _ends_in_question_mark(section.title)
            and questions[section.path] >= min(2, headings[section.path] / 3)
        )
    )


def _parts(markdown: str, name: str) -> list[_Part]:
    lines = markdown.split("\n")
    tokens = _BLOCKS.parse(markdown)
    parts = [_Part(name, "", "")]
    headings: dict[int, str] = {}
    taken: Counter[str] = Counter()
    for position, token in enumerate(tokens):
        if token.type == "heading_open":
            title = _shown_text(tokens[position + 1].content)
            anchor = _anchor(title, taken)
            above = {level: text for level, text in headings.items() if level < int(token.tag[1])}
            headings = above | {int(token.tag[1]): title}
            if token.level == 0:
                parts.append(_Part(_without_label(title), " > ".join(above.values()), anchor))
        elif token.level == 0 and token.map and not token.info.startswith("{"):
            block = "\n".join(lines[slice(*token.map)]).strip("\n")
            if token.type in ("fence", "code_block"):
                parts[-1].blocks.append(block)
            else:
                _add_prose(parts, block, name, " > ".join(headings.values()))
        elif token.level == 0 and token.type == "fence":
            parts[-1].blocks.append(_directive(token.info, token.content))
    return parts


def _add_prose(parts: list[_Part], block: str, name: str, trail: str) -> None:
    prose = _ROLE.sub("", _SITE_MARKUP.sub("", block)).strip("\n")
    for question, text in _split_questions(prose, in_faq=bool(_FAQ.search(f"{name} {trail}"))):
        if question:
            # It is no heading, and so shares the anchor above it.
            parts.append(_Part(_without_label(_shown_text(question)), trail, parts[-1].anchor))
        parts[-1].blocks.append(text)


def _directive(info: str, content: str) -> str:
    """A MyST fence, such as ```{note}."""
    name, _, argument = info[1:].partition("}")
    if name.startswith("code"):
        indented = "".join(f"   {line}\n" for line in content.split("\n"))
        return _rst_to_markdown(f".. {name}:: {argument}\n{indented}").strip("\n")
    return content.strip("\n") if name in ("note", "tip", "warning", "important") else ""


def _passages(blocks: list[str]) -> Iterator[str]:
    passages = [""]
    for block in filter(str.strip, blocks):
        # Code stays with the words that introduce it.
        is_continued = 0 in fenced_lines(block) or passages[-1].endswith((":", "："))
        if passages[-1] and not is_continued and len(passages[-1]) + len(block) > PASSAGE_CHARACTERS:
            passages.append("")
        passages[-1] += ("\n\n" if passages[-1] else "") + block
    return (passage for passage in passages if _says_something(passage))


def _says_something(passage: str) -> bool:
    """Whether it has enough letters outside links and tags, which badges and tables of contents lack."""
    words = re.sub(r"!?\[[^\[\]]*\]\([^()]*\)|<[^<>]*>|\]\([^()]*\)", "", passage)
    letters = sum(1 + 2 * (letter >= "\u2e80") for letter in words if letter.isalpha())
    return letters >= _LEAST_LETTERS


def _shown_text(inline: str) -> str:
    children = _INLINE.parseInline(inline)[0].children or []
    return "".join(child.content for child in children if child.type in ("text", "code_inline")).strip()


def _anchor(title: str, taken: Counter[str]) -> str:
    """As GitHub makes it: punctuation goes, each space becomes a hyphen, and repeats are numbered."""
    anchor = base = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
    while anchor in taken:
        taken[base] += 1
        anchor = f"{base}-{taken[base]}"
    taken[anchor] = 0
    return anchor


def _split_questions(block: str, *, in_faq: bool) -> Iterator[tuple[str | None, str]]:
    """Each question with what follows it in the block; None for what precedes the first."""
    lines = block.split("\n")
    is_list = sum(bool(_ITEM.match(line)) for line in lines) > 1
    question, first, start, code = None, "", 0, fenced_lines(block)
    for position, line in enumerate(lines):
        following = "".join(lines[position + 1 : position + 3])
        # A list of questions without answers is a checklist.
        is_answered = not is_list or (bool(following) and not _ITEM.match(following))
        may_be_bare = is_answered and (position == 0 or bool(_ITEM.match(line)))
        if position not in code and (found := _question(line, may_be_bare=may_be_bare, in_faq=in_faq)):
            yield question, _answer(first, lines[start:position])
            (question, first), start = found, position + 1
    yield question, _answer(first, lines[start:])


def _without_label(title: str) -> str:
    """The title without a leading number, bullet or `Q:`."""
    for label in (_ITEM, _LABEL):
        title = title[found.end() :] if (found := label.match(title)) else title
    return title


def _question(line: str, *, may_be_bare: bool, in_faq: bool) -> tuple[str, str] | None:
    """With the start of its answer, if that is on the same line."""
    if summary := _SUMMARY.fullmatch(line.strip()):
        asks = in_faq or _ends_in_question_mark(summary["question"])
        return (summary["question"], summary["rest"]) if asks else None
    text = line.removeprefix(">").lstrip() if line.startswith(">") else line.rstrip()
    text = text[item.end() :] if (item := _ITEM.match(text)) else text
    if bold := _BOLD.fullmatch(text):
        is_title = in_faq and may_be_bare and not bold["rest"] and not bold["question"].endswith((":", "："))
        if is_title or _ends_in_question_mark(bold["question"]):
            return bold["question"], bold["rest"]
    if _LABEL.match(text.lstrip("*_")) or (
        may_be_bare and 6 <= len(text) <= 200 and _ends_in_question_mark(text)
    ):
        return _without_label(text.strip("*_ ")).strip("*_ "), ""
    return None


def _ends_in_question_mark(text: str) -> bool:
    return re.sub(r"<[^<>]*>", "", text).rstrip("*_ ").endswith(("?", "？"))


def _answer(first: str, lines: Sequence[str]) -> str:
    text = "\n".join(filter(None, [first.lstrip(" :：—-"), dedent("\n".join(lines))]))
    return _ANSWER_LABEL.sub("", _FOLD.sub("", text).strip("\n"))


def _rst_to_markdown(text: str) -> str:
    """Enough of reStructuredText to read a passage: headings, code, notes and links."""
    return "\n".join(_rst_lines(text.expandtabs().split("\n"), [], 0))


def _rst_lines(lines: list[str], styles: list[str], depth: int) -> Iterator[str]:
    position = 0
    while position < len(lines):
        line, following = lines[position], "".join(lines[position + 1 : position + 2])
        position += 1
        if directive := _DIRECTIVE.match(line):
            body, position = _indented(lines, position, line)
            name, argument = directive[1], (directive[2] or "").strip()
            body = _OPTION.sub("", body)
            if name in _CODE_DIRECTIVES:
                yield f"\n{fenced(body, argument)}\n"
            elif name in _PROSE_DIRECTIVES and depth < _MAX_NESTING:
                yield from _rst_lines([argument, *body.split("\n"), ""], styles, depth + 1)
        elif _RULE.fullmatch(line):
            continue
        elif line.strip() and _RULE.fullmatch(following):
            # A level is a way of underlining, in the order in which they first appear.
            is_overlined = position > 1 and bool(_RULE.fullmatch(lines[position - 2]))
            style = following[0] * (1 + is_overlined)
            if style not in styles:
                styles.append(style)
            yield f"\n{'#' * min(styles.index(style) + 1, 6)} {_rst_inline(line.strip())}\n"
        elif line.rstrip().endswith("::"):
            body, position = _indented(lines, position, line)
            yield _rst_inline(re.sub(r"(?:^|\s):$", "", line.strip()[:-1]))
            yield f"\n{fenced(body)}\n"
        else:
            # Indentation would make code of it, and `#.` a heading's look.
            yield _rst_inline(re.sub(r"^#\. ", "1. ", line.strip()))


def _indented(lines: list[str], start: int, opening: str) -> tuple[str, int]:
    """The block that belongs to `opening`, and the position after it."""
    margin, end = _indent(opening), start
    while end < len(lines) and (not lines[end].strip() or _indent(lines[end]) > margin):
        end += 1
    return dedent("\n".join(lines[start:end])) + "\n", end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _rst_inline(line: str) -> str:
    return _RST_INLINE.sub(_rst_span, line)


def _rst_span(found: re.Match[str]) -> str:
    if found["code"]:
        return f"`{found['code']}`"
    text = found["text"].strip().lstrip("~") or found["target"] or ""
    if found["link"] and "://" in (found["target"] or ""):
        return f"[{text}]({found['target']})"
    return text if found["link"] or found["role"] in (":ref:", ":doc:", ":term:") else f"`{text}`"
