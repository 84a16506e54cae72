"""A comment cut into its author's words, its code, and what it quotes from others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from knowledge.threads.wording import Cue, read_sentence

# Beyond this, a paragraph is a pasted log.
MAX_WORDS_CHARACTERS = 1500

_ANYTHING = re.compile("")
_FENCE = re.compile(r"\s*(?:(?:[-*]|\d+\.) +)?(`{3,}(?=[^`]*$)|~{3,})")
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MAIL_QUOTE = re.compile(
    r"^(?:On .{5,200}\swrote:|-{3,} ?(?:Original|原始邮件).*|Reply to this email.*"
    r"|Get Outlook for .*|_{20,})$",
    re.MULTILINE,
)
_LOG_LINE = re.compile(
    r"\s*(?:\[[\s\d:.,-]{4,}|\d{4}-\d\d-\d\d|File \"|Traceback |[\w.]+(?:Error|Exception):|\S+@\S+:\S*[$#]"
    r"|>>> "
    r"|(?:ERROR|WARNING|INFO|[Ee]rror|[EW]):|[A-Za-z][\w ()/-]{0,50}:\s{3,}\S)"
)
_REFERENCE = re.compile(r"https?://\S{1,200}?/(?:pull|commit)/\w+\S*|#\d+\b", re.ASCII)
_ADDRESS = re.compile(r"https?://[!-~]+")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n|, (?=(?:can|could) you )")
_DECORATION = re.compile(r"[*\"\[\]()<>]|^[\s#-]+|^\d+[.)] ")


@dataclass(frozen=True, slots=True)
class Paragraph:
    kind: Literal["words", "code", "quote"]
    text: str
    sentences: tuple[tuple[str, Cue], ...] = ()

    @property
    def cues(self) -> Cue:
        cues = Cue.NONE
        for _, found in self.sentences:
            cues |= found
        return cues


def read_paragraphs(body: str, worth_reading: re.Pattern[str] = _ANYTHING) -> list[Paragraph]:
    """Words without a match of `worth_reading` are not cut into sentences, which saves most of the time."""
    return [
        Paragraph(
            kind, text, tuple(read_sentences(text)) if kind == "words" and worth_reading.search(text) else ()
        )
        for kind, text in _blocks(_MAIL_QUOTE.split(_HIDDEN.sub("", body), maxsplit=1)[0])
    ]


def read_as_own(body: str, sources: Sequence[str] = ()) -> list[Paragraph]:
    """All that a reader sees, with what is set as a quotation too, unless one of `sources` says it."""
    lines = []
    for line in _HIDDEN.sub("", body).split("\n"):
        bare = line.lstrip("> \t")
        is_quoted = line.lstrip().startswith(">") and any(bare.strip() in source for source in sources)
        lines.append("" if is_quoted else bare)
    return [Paragraph(kind, text) for kind, text in _blocks("\n".join(lines))]


def read_sentences(text: str) -> Iterator[tuple[str, Cue]]:
    words = "\n".join(line for line in text[:MAX_WORDS_CHARACTERS].split("\n") if not _LOG_LINE.match(line))
    words = re.sub(r"`[^`\n]+`", "_code_", words.lower().replace("’", "'"))
    words = _ADDRESS.sub("_link_", _REFERENCE.sub(" _ref_ ", words))
    for sentence in _SENTENCE_END.split(words):
        if sentence := " ".join(_DECORATION.sub(" ", sentence).split()):
            yield sentence, read_sentence(sentence)


def _blocks(body: str) -> Iterator[tuple[Literal["words", "code", "quote"], str]]:
    """By lines rather than by Markdown's rules: a reply typed right under a quote is no part of it."""
    kind: Literal["words", "code", "quote"] = "words"
    lines: list[str] = []
    fence = ""
    for line in body.split("\n"):
        if fence:
            lines.append(line)
            if line.rstrip().endswith(fence):
                fence = ""
            continue
        opening = _FENCE.match(line)
        is_quote = line.lstrip().startswith(">") and not line.lstrip().startswith(">>> ")
        if lines and (opening or not line.strip() or kind != ("quote" if is_quote else "words")):
            yield kind, "\n".join(lines)
            lines = []
        if line.strip():
            kind, fence = ("code", opening[1]) if opening else ("quote" if is_quote else "words", "")
            lines.append(line)
    if lines:
        yield kind, "\n".join(lines)
