"""The Python script that reproduces a report, ready to run."""

import ast
import builtins
import html
import re
import textwrap
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from classifier.text.sections import Section, split_sections

_MAX_CANDIDATES = 12
_MAX_SIZE = 30_000
_PROMPT = re.compile(r" *(?:>>>|In \[\d*\]:)(?: |$)")
_CONTINUATION = re.compile(r" *\.\.\.:?(?: |$)")
_ESCAPED = re.compile(r"&(?:gt|lt|quot);")
_QUOTE_MARK = re.compile(r"^> ?", re.M)
_IMPORT = re.compile(
    r"[ \t]*(?:import [\w.]+(?: as \w+)?(?:, ?[\w.]+(?: as \w+)?)* *(?:$|[#;])|from [\w.]+ import [\w*(])"
)
_CONSTANT = re.compile(r"\w+ ?= ?[\"'][^\"']*[\"']\s*$")
_SHELL_LINE = re.compile(r"( *)(?:!\w|%%?[a-z]+\b|\$ |pip3? install |python3? \S+\.py)")
_ONE_LINER = re.compile(r"python[\d.]* (?:-X \w+ )?-c (?:\"([^\"\n]+)\"|'([^'\n]+)')")
_HERE_DOCUMENT = re.compile(r"\b(?:cat|python[\d.]*) [^\n<]{0,80}<<-? ?['\"]?(\w{1,20})['\"]?[^\n]{0,80}\n")
_OUTPUT_STARTS = re.compile(
    r" *(?:Traceback \(most|File \"|[\w.]+(?:Error|Exception): |-{20}|\d{4}-\d\d-\d\d )"
)
_REPRODUCTION = re.compile(r"reproduc|repro\b|standalone|minimal|复现", re.I)
_ENVIRONMENT_PROBE = re.compile(r"GIT_VERSION|print_environment_info|collect_env")
# Imports that go without saying in a snippet, but not in a script.
_USUAL_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "tf": "import tensorflow as tf",
    "jnp": "import jax.numpy as jnp",
    "partial": "from functools import partial",
    "LLM": "from vllm import LLM",
    "SamplingParams": "from vllm import SamplingParams",
    "nnx": "from flax import nnx",
    **{
        name: f"import {name}"
        for name in ("torch", "jax", "paddle", "keras", "numpy", "os", "sys", "time", "math")
    },
}
_TORCH_IMPORTS = {"nn": "from torch import nn", "F": "import torch.nn.functional as F"}
_PRINTED_ARRAYS = ("tensor", "array", "Array", "Tensor")
_PREDEFINED = frozenset(dir(builtins)) | {"__file__"}


@dataclass(frozen=True, slots=True)
class _Snippet:
    code: str
    defined: frozenset[str]
    needed: frozenset[str]  # used, but defined nowhere in it
    imports: bool
    acts: bool  # does more than define things
    under_reproduction_heading: bool


def find_script(body: str) -> str | None:
    """The most complete snippet, after the earlier ones that define what it uses."""
    if not any(sign in body for sign in ("import ", "```", "~~~", ">>>", "<pre>")):
        return None
    snippets: list[_Snippet] = []
    scripts: list[tuple[tuple[bool, ...], str]] = []
    for section, text in islice(_candidates(body), _MAX_CANDIDATES):
        if snippet := _read_snippet(text, section):
            if script := _complete(snippet, snippets):
                scripts.append(script)
            snippets.append(snippet)
    return max(scripts, key=lambda script: script[0])[1] if scripts else None


def _candidates(body: str) -> Iterator[tuple[Section, str]]:
    for section in split_sections(body):
        for block in section.blocks:
            if ("(" in block or "import " in block) and not _OUTPUT_STARTS.match(block):
                yield section, html.unescape(block) if _ESCAPED.search(block) else block
        for start, line in enumerate(section.lines):
            follows_a_frame = start > 0 and 'File "' in section.lines[start - 1]
            if ("import " in line or ">>>" in line) and not follows_a_frame:
                first = line.lstrip("`")
                if _IMPORT.match(first.removeprefix("> ")) or _PROMPT.match(first):
                    lead = takewhile(_is_lead, reversed(section.lines[:start]))
                    yield section, "\n".join((*reversed(list(lead)), first, *section.lines[start + 1 :]))
                    break


def _is_lead(line: str) -> bool:
    """Whether the line is blank or sets a constant, as unfenced code may before its first import."""
    return not line.strip() or bool(_CONSTANT.match(line))


def _read_snippet(text: str, section: Section) -> _Snippet | None:
    if len(text) > _MAX_SIZE or not (parsed := _parse_leading_code(_code_lines(text))):
        return None
    code, tree = parsed
    if _ENVIRONMENT_PROBE.search(code) and len(code) < 200:
        return None
    defined, used, acts = set[str](), set[str](), False
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            (used if isinstance(node.ctx, ast.Load) else defined).add(node.id)
        elif isinstance(node, ast.ImportFrom) and node.level:
            return None  # quoted from inside a package
        elif isinstance(node, ast.alias):
            defined.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg):
            defined.add(node.arg)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.ExceptHandler):
            defined.add(node.name or "")
    imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in tree.body)
    acts = any(
        not isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
        for node in tree.body
    )
    needed = frozenset() if "*" in defined else frozenset(used - defined - _PREDEFINED)
    return _Snippet(
        code, frozenset(defined), needed, imports, acts, bool(_REPRODUCTION.search(section.heading))
    )


def _code_lines(text: str) -> list[str]:
    """Without prompts, the output that follows them, shell commands and notebook magics."""
    if text.startswith(">") and not text.startswith(">>>"):
        text = _QUOTE_MARK.sub("", text)
    if "<<" in text and (document := _HERE_DOCUMENT.search(text)):
        text = text[document.end() :].partition(f"\n{document[1]}")[0]
    elif (command := _ONE_LINER.search(text)) and not _IMPORT.match(text):
        text = command[1] or command[2]
    lines = text.replace("\xa0", " ").rstrip("`\n ").split("\n")
    if (">>>" in text or "In [" in text) and not _IMPORT.match(text) and any(map(_PROMPT.match, lines)):
        return list(_typed_at_prompts(lines))
    lines = textwrap.dedent("\n".join(lines)).split("\n")
    return [line for line in lines if not _SHELL_LINE.match(line)]


def _typed_at_prompts(lines: list[str]) -> Iterator[str]:
    typing = False
    for line in lines:
        prompt = _PROMPT.match(line) or (_CONTINUATION.match(line) if typing else None)
        typing = prompt is not None
        if prompt and not _SHELL_LINE.match(line, prompt.end()):
            yield line[prompt.end() :]


def _parse_leading_code(lines: list[str]) -> tuple[str, ast.Module] | None:
    """The code before any output or prose, with its tree; None if the code itself does not compile."""
    end = next((index for index, line in enumerate(lines) if _OUTPUT_STARTS.match(line)), len(lines))
    for _ in range(2):
        code = "\n".join(lines[:end])
        if "(" not in code and "import " not in code:
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(code)
                _drop_trailing_output(tree)
                compile(tree, "script", "exec", dont_inherit=True)  # finds a stray `return`
        except SyntaxError as error:
            end = (error.lineno or 1) - 1
            if isinstance(error, IndentationError) or end >= len(lines) or not _is_not_code(lines[end]):
                return None
        except (ValueError, RecursionError, MemoryError):
            return None
        else:
            kept = "\n".join(code.split("\n")[: tree.body[-1].end_lineno]) if tree.body else ""
            return (kept.lstrip("\n"), tree) if kept else None
    return None


def _is_not_code(line: str) -> bool:
    return not re.match(
        r"\s|(?:def|class|for|if|with|while|print|return|import|from)\b|[\w.,\[\] ]{1,60}=|[\w.]+\(", line
    )


def _drop_trailing_output(tree: ast.Module) -> None:
    """Drops last statements that are Python only by accident: `Output: x`, `Thanks`, `tensor([1.])`."""
    while tree.body and _is_output(tree.body[-1]):
        tree.body.pop()


def _is_output(node: ast.stmt) -> bool:
    if isinstance(node, ast.AnnAssign):
        return node.value is None
    if not isinstance(node, ast.Expr):
        return False
    if isinstance(node.value, ast.Call):
        return isinstance(node.value.func, ast.Name) and node.value.func.id in _PRINTED_ARRAYS
    return isinstance(node.value, ast.Name | ast.Constant | ast.List | ast.Dict | ast.Tuple)


def _complete(snippet: _Snippet, earlier: list[_Snippet]) -> tuple[tuple[bool, ...], str] | None:
    """The script that ends in `snippet`, with how good a choice it is."""
    parts, needed, defined = [snippet], snippet.needed, snippet.defined
    for other in reversed(earlier):
        if needed & other.defined and (other.imports or needed & other.defined - _USUAL_IMPORTS.keys()):
            parts.insert(0, other)
            defined |= other.defined
            needed = (needed | other.needed) - defined
    usual = _USUAL_IMPORTS | _TORCH_IMPORTS if "torch" in needed | defined else _USUAL_IMPORTS
    added = [usual[name] for name in sorted(needed & usual.keys())]
    stands_alone = needed <= usual.keys()
    if not any(part.imports for part in parts) and not (added and stands_alone and snippet.acts):
        return None
    code = "\n\n".join(part.code for part in parts)
    if added and "__future__" not in code:
        code = "\n".join((*added, "", code))
    return (stands_alone, snippet.acts, snippet.under_reproduction_heading, len(parts) > 1), code + "\n"
