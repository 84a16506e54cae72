"""From a report to the order that a runner gets: its script, its versions and its platform."""

import html
import re
import sys
from collections.abc import Sequence
from datetime import datetime

from markdown_it import MarkdownIt

from classifier.environment import os_family, package_key, parse_version
from classifier.facts import Report
from classifier.issue import Issue
from classifier.script import find_script
from classifier.text.secrets import mask_secrets
from worker.github.commands import Command, find_commands
from worker.repro.messages import (
    MAX_LINE_CHARACTERS,
    MAX_OTHER_ERRORS,
    MAX_PACKAGES,
    MAX_SCRIPT_CHARACTERS,
    Order,
    Platform,
    Script,
)
from worker.repro.verdicts import cause_of, is_raised_on_a_gpu

_IMPORT = re.compile(
    r"(?:^|[;\"'])[ \t]*+(?:from +(\w+)[\w.]* +import\b|import +([\w., ]{1,300}))|\bpython3? +-m +(\w+)",
    re.M | re.A,
)
_ASKS_FOR_A_GPU = re.compile(
    r"cuda|cudnn|nccl|(?<![a-z])gpus?(?![a-z])|device_map|\b(?:cupy|triton|vllm|tensorrt|flash_attn)\b", re.I
)
# These take a GPU without being told to.
_TAKE_ANY_GPU = frozenset({"jax", "tensorflow", "keras", "paddlepaddle"})

EDITED = (
    "The script was edited after the command, so I did not run it. Read it again, then repeat the command."
)
_MARKDOWN = MarkdownIt("commonmark")
_PYTHON, _SHELL = ("python", "python3", "py"), ("shell", "bash", "sh")
_UNSHOWN_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<\?.*?(?:>|\Z)|<[/!]?[a-z\[](?:[^>\"']++|\"[^\"]*+\"?|'[^']*+'?)*+>?", re.S | re.I
)
# Reading a report adds the imports that go without saying.
_BARE_IMPORT = re.compile(r"(?:from [\w.]+ )?import [\w., ]+")

_SYSTEMS = {"windows": "Windows", "macos": "macOS", "linux": "Linux"}
VENDORS = {
    "nvidia": "NVIDIA GPU",
    "amd": "AMD GPU",
    "apple": "Apple GPU",
    "intel": "Intel GPU",
    "tpu": "TPU",
}
CPU_ONLY = "CPU"


class ScriptError(Exception):
    """The script may not be run. Its message, safe Markdown, says why."""


def imported_packages(script: Script) -> list[str]:
    """The packages that a script imports, found by pattern so that Python inside a shell script counts."""
    modules = (
        name.strip().partition(" ")[0].partition(".")[0]
        for groups in _IMPORT.findall(script.text)
        for name in "".join(groups).split(",")
    )
    foreign = (m for m in modules if m[:1].isalpha() and len(m) < 80 and m not in sys.stdlib_module_names)
    return list(dict.fromkeys(map(package_key, foreign)))[:MAX_PACKAGES]


def needs_gpu(script: Script, report: Report) -> bool:
    if _ASKS_FOR_A_GPU.search(script.text) or (report.error and is_raised_on_a_gpu(report.error.headline)):
        return True
    return bool(report.fact("gpu")) and not _TAKE_ANY_GPU.isdisjoint(imported_packages(script))


def make_order(
    script: Script,
    report: Report,
    *,
    timeout: int,
    gpu: str | None,
    package: str | None = None,
    releases: Sequence[str] = (),
    bisect: bool = False,
) -> Order:
    package = package and package_key(package)
    names = filter(None, ("python", package, *imported_packages(script)))
    versions = {name: parse_version(report.fact(name)) for name in names}
    last_good = parse_version(report.regression.last_good if report.regression else None)
    others = tuple(cause_of(other) for other in report.failures[1:] if other.type)
    return Order(
        script=script,
        reported=cause_of(report.error) if report.error else None,
        also_reported=others[:MAX_OTHER_ERRORS],
        platform=reported_platform(report),
        timeout=timeout,
        gpu=gpu,
        package=package,
        versions={name: version.public for name, version in versions.items() if version},
        releases=tuple(releases),
        bisect=bisect,
        last_good=last_good.public if last_good else None,
    )


def given_script(command: Command) -> Script | None:
    """The first fenced block under the command."""
    for token in _MARKDOWN.parse(command.below):
        if token.type == "fence" and token.level == 0:
            language = token.info.strip().lower().partition(" ")[0]
            if language not in (*_PYTHON, *_SHELL):
                raise ScriptError("Open the script's fence with `python` or `shell` after the backticks.")
            return Script(text=_bounded(token.content), language="python" if language in _PYTHON else "shell")
    return None


def reported_script(body: str) -> Script | None:
    text = find_script(mask_secrets(body))
    if text and not _is_shown(text, mask_secrets(body)):
        raise ScriptError("The issue's page does not show all of its script, so I did not run it.")
    return Script(text=_bounded(text)) if text else None


def is_edited(
    script: Script, issue: Issue, given_in: int | None, commanded_at: datetime | None = None
) -> bool:
    """Whether the thread now holds another script: in the comment `given_in`, or else in the report."""
    if commanded_at and issue.updated_at and issue.updated_at < commanded_at:
        return False  # this copy of the thread is older than the command
    try:
        if given_in is None:
            return reported_script(issue.body) != script
        bodies = (comment.body for comment in issue.comments if comment.id == given_in)
        commands = (c for body in bodies for c in find_commands(body) if c.name in ("repro", "bisect"))
        return all(given_script(command) != script for command in commands)
    except ScriptError:
        return True


def reported_platform(report: Report) -> Platform:
    system, vendor = report.fact("os") or "", report.fact("accelerator")
    device = report.fact("gpu") or (vendor and VENDORS.get(vendor, vendor.title()))
    if report.fact("build") == "cpu" and vendor in (None, "nvidia", "amd"):
        device, vendor = CPU_ONLY, None  # such a build uses no card
    return Platform(
        system="WSL" if "wsl" in system.lower() else _SYSTEMS.get(os_family(system) or ""),
        cpu_arch=report.fact("cpu_arch"),
        device=device and device[:MAX_LINE_CHARACTERS],
        vendor=vendor,
    )


def _bounded(text: str) -> str:
    if len(text) > MAX_SCRIPT_CHARACTERS:
        raise ScriptError(f"The script is longer than {MAX_SCRIPT_CHARACTERS:,} characters.")
    return text


def _is_shown(script: str, body: str) -> bool:
    """A link's title or a tag's attribute can hold code that no reader sees."""
    shown = _letters(html.unescape(_UNSHOWN_HTML.sub("", _MARKDOWN.render(body))))
    return all(_letters(line) in shown for line in script.splitlines() if not _BARE_IMPORT.fullmatch(line))


def _letters(text: str) -> str:
    """Outside a fence, Markdown eats some of the punctuation."""
    return re.sub(r"[\W_]+", "", text)
