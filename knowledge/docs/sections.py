"""Which files are documentation, and how one is cut into passages that can be linked."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from markdown_it import MarkdownIt

from knowledge.docs.faq import is_faq, split_questions, without_label
from knowledge.docs.rst import rst_to_markdown
from knowledge.docs.table import Section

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
    text = re.sub(r"\r\n?", "\n", text[:MAX_DOCUMENT_CHARACTERS]).replace("\0", "").lstrip("\ufeff")
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    markdown = rst_to_markdown(text) if path.lower().endswith(".rst") else _FRONT_MATTER.sub("", text)
    return [
        Section(path, part.title, part.trail, f"{url}#{part.anchor}" if part.anchor else url, passage)
        for part in _parts(markdown, PurePosixPath(path).stem)
        for passage in _passages(part.blocks)
    ]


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
                parts.append(_Part(without_label(title), " > ".join(above.values()), anchor))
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
    for question, text in split_questions(prose, in_faq=is_faq(f"{name} {trail}")):
        if question:
            # It is no heading, and so shares the anchor above it.
            parts.append(_Part(without_label(_shown_text(question)), trail, parts[-1].anchor))
        parts[-1].blocks.append(text)


def _directive(info: str, content: str) -> str:
    """A MyST fence, such as ```{note}."""
    name, _, argument = info[1:].partition("}")
    indented = "".join(f"   {line}\n" for line in content.split("\n"))
    return (
        rst_to_markdown(f".. {name}:: {argument}\n{indented}").strip("\n")
        if name.startswith("code")
        else (content.strip("\n") if name in ("note", "tip", "warning", "important") else "")
    )


def _passages(blocks: list[str]) -> Iterator[str]:
    passages = [""]
    for block in filter(str.strip, blocks):
        # Code stays with the words that introduce it.
        is_continued = block.lstrip().startswith(("```", "~~~")) or passages[-1].endswith((":", "："))
        if passages[-1] and not is_continued and len(passages[-1]) + len(block) > PASSAGE_CHARACTERS:
            passages.append("")
        passages[-1] += ("\n\n" if passages[-1] else "") + block
    return (passage for passage in passages if _says_something(passage))


def _says_something(passage: str) -> bool:
    """Not badges, nor a table of contents."""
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
