"""Splits Markdown into headed sections, and each section into text and fenced blocks."""

import re
from dataclasses import dataclass

_BOILERPLATE = re.compile(
    r"_?no response_?$|\[[ x]\] |please (?:make sure|go to stack|provide|describe|attach"
    r"|fill|complete|note that)"
    r"|\(please |(?:include any|provide (?:a|the exact)|describe the problem clearly|add any other context) "
    r"|a clear and concise|if applicable, add|steps to reproduce the behavior|see error$|go to '"
    r"|click (?:on '|to expand)"
    r"|scroll down to '|you can (?:also )?(?:collect some|obtain the)|if you open a github|the form below"
    r"|it (?:must be a bug|shouldn't be a tensorboard)|here's why we have|if installed from"
    r"|if including tracebacks"
    r"|before (?:asking a question|submitting)|baidu/google|searched open and closed|read the documentation:"
    r"|\[(?:doc|readme|script)\]\(|for support and discussions|if you've found a bug"
    r"|the output (?:of|from)\b|your output of"
    r"|this template is for|thank you for submitting|note: only file github"
    r"|for general support|to make bugs and"
    r"|https://\S+(?:tf_env_collect\.sh|tagged/tensorflow)$|are you willing to"
    r"|have i written custom|exact command to"
    r"|tensorflow installed from|mobile device|bazel version|gcc/|installed using virtualenv"
    r"|the commit hash|a link to the pip"
    r"|do you want to contribute|briefly describe your candidate|collecting environment information"
    r"|\(?if logs are large|the more information you provide|help and advice\."
    r"|for bugs or installation issues"
    r"|out of scope for github|i want to run inference of a \[specific"
    r"|you can report any issues|你可以在这里提出任何"
    r"|温馨提示|附上详细的问题日志|提供复现问题的|先执行`examples|如若`examples|注意性能测试"
    r"|fastdeploy的predict包含"
    r"|【(?:性能问题】描述清楚|模型精度问题】$|模型跑不通】$|编译命令】如果您是)|请提供下述完整信息"
    r"|如果您没有查询到相似问题|为使您的问题得到"
)
_EXAMPLE = re.compile(
    r"[(\[（](?:e\.?g\b|for example|such as|例如|比如|如[ ：:])[^()\[\]（）\n]{0,160}+[)\]）]"
    r"|<fill in[^<>\n]{0,60}>"
    r"|\be\.g\.,? [^:\n]{0,80}"
    r"|(?<=如 )Nvidia GPU 3080TI， CUDA 11\.2 CUDNN 8\.3|(?<=如)fastdeploy-linux-gpu-0\.8\.0"
    r"|Python\(3\.7或3\.8等）"
    r"|Linux x64\(Ubuntu 18\.04\) / Windows x64\(Windows10\)(?: / Mac OSX \w+\(12\.0\)){0,2}",
    re.I,
)
_EXAMPLE_CUES = ("e.g", "E.g", "(eg", "xample", "such as", "如", "<fill", "或3", " / Windows")
_DECORATION = " \t-*#>+.0123456789"


def is_boilerplate(line: str) -> bool:
    return bool(_BOILERPLATE.match(line.lstrip(_DECORATION)[:100].lower())) or "tf.GIT_VERSION" in line


def without_examples(text: str) -> str:
    """Drops `(e.g., Ubuntu 16.04)` and the sample answers that reporters leave in place."""
    return _EXAMPLE.sub("", text) if any(cue in text for cue in _EXAMPLE_CUES) else text


# More lines than this are a pasted log, whose middle holds neither prose nor form fields.
_LINES_AT_EACH_END = 1000

_FLATTENED_WIDTH = 300  # no report that kept its line breaks has lines as long as this on average

_FENCE = re.compile(r"```++|~~~++(?=\w*+ *+$)")
_INFO_STRING = re.compile(
    r" ?[\w+#.-]*+ *+$|(?:text|python3?|py|bash|shell|sh|console|json|yaml|log)\b ?", re.I
)
_HEADING = re.compile(r"#{2,6} +(.*)|\*\*([^*]{3,120})\*\*[:：]? *$")
_FLATTENED_BREAK = re.compile(r" (?=#{2,4} |- (?:\[[ xX]\] |\*\*|【|[\w`][^:\n]{1,90}: ))")
_FLATTENED_HEADING = re.compile(
    r"(?:\W{0,3}Describe the bug|Your current environment|The feature, motivation and pitch"
    r"|\W{0,3}The (?:feature, motivation and pitch|doc issue)|How would you like to use \w+"
    r"|Before submitting a new issue\.*|Alternatives|Additional context|Motivation\.?)(?= )"
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_PRE = re.compile(r"<pre>(?:<code>)?|</code></pre>|</pre>")


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    lines: tuple[str, ...]  # outside fences; an empty line stands where a block was
    blocks: tuple[str, ...]  # inside fences


def split_sections(markdown: str) -> tuple[Section, ...]:
    splitter = _Splitter()
    for line in _lines(markdown):
        splitter.feed(line)
    return splitter.finish()


def _lines(markdown: str) -> list[str]:
    text = _PRE.sub("\n```\n", _HIDDEN.sub("", markdown.replace("\r\n", "\n")))
    if markdown.strip().count("\n") * _FLATTENED_WIDTH < len(markdown):
        text = _FLATTENED_BREAK.sub("\n", text).replace("```", "\n```")
    lines = text.split("\n")
    if len(lines) > 2 * _LINES_AT_EACH_END:
        del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    return lines


class _Splitter:
    def __init__(self) -> None:
        self._sections: list[Section] = []
        self._heading = ""
        self._lines: list[str] = []
        self._blocks: list[str] = []
        self._block: list[str] | None = None

    def feed(self, line: str) -> None:
        if ("```" in line or line.lstrip().startswith("~~~")) and _FENCE.search(line):
            self._feed_fenced(line)
        elif self._block is None:
            self._feed_text(line)
        elif line.startswith("### ") and _FLATTENED_HEADING.match(line[4:] + " "):
            self._close_block()  # the reporter forgot to, and the form goes on
            self._feed_text(line)
        else:
            self._block.append(line)

    def finish(self) -> tuple[Section, ...]:
        self._close_block()
        self._start_section("")
        return tuple(self._sections)

    def _feed_fenced(self, line: str) -> None:
        """People open and close fences in the middle of a line, too."""
        first, *rest = _FENCE.split(line, maxsplit=8)
        self._keep(first)
        for piece in rest:
            if self._block is None:
                self._block = []
                info = _INFO_STRING.match(piece)
                self._keep(piece[info.end() :] if info else piece)
            else:
                self._close_block()
                self._keep(piece)

    def _keep(self, piece: str) -> None:
        if piece.strip(" \t>"):
            (self._lines if self._block is None else self._block).append(piece)

    def _feed_text(self, line: str) -> None:
        stripped = line.strip()
        found = _HEADING.match(stripped) if stripped.startswith(("##", "**")) else None
        if not found:
            self._lines.append(line)
            return
        heading = found[1] or found[2] or ""
        known = _FLATTENED_HEADING.match(heading)
        self._start_section(known[0] if known else heading)
        if known:
            self._lines.append(heading[known.end() :])

    def _close_block(self) -> None:
        if self._block is not None:
            self._blocks.append("\n".join(self._block))
            self._lines.append("")
            self._block = None

    def _start_section(self, heading: str) -> None:
        if self._heading or self._lines:
            self._sections.append(Section(self._heading, tuple(self._lines), tuple(self._blocks)))
        self._heading, self._lines, self._blocks = heading.strip(" *#:："), [], []
