"""What the reader of a quotation has already, so that naming it brings in nothing new."""

import re
from dataclasses import dataclass
from pathlib import PureWindowsPath

from classifier.environment.packages import KNOWN, package_key, repository_package
from classifier.facts import Report
from classifier.issue import Comment, Issue

# Facts of the environment. On the index, these names are somebody else's packages.
_PLATFORM = re.compile(r"python|os|gpu|cuda|cuda_\w+|cudnn|nccl|rocm|driver|kernel|model|\w+_arch")
# Not the parts of an address, a path or a longer name.
_WHOLE_NAME = re.compile(r"(?<![\w./@-])[a-z_]\w*+(?![./:@-]\S)")


@dataclass(frozen=True, slots=True)
class Familiar:
    repository_url: str
    packages: frozenset[str]
    names: frozenset[str]  # the words of their report, its files, and the thread's people, in lower case
    messages: str  # the reader's own errors, in lower case

    @property
    def own_program(self) -> str | None:
        return repository_package(self.repository_url) or None


def familiar_to(
    report: Report, repository_url: str, thread: Issue, earlier: Report | None = None
) -> Familiar:
    """`earlier`, the thread's report, is a stranger's too: only its well-known packages are the project's."""
    packages = _packages(report) | (_packages(earlier) & KNOWN if earlier else set())
    frames = [frame for failure in report.failures for frame in failure.frames]
    messages = "\n".join(f"{failure.type}: {failure.message}" for failure in report.failures).lower()
    posts: list[Issue | Comment] = [thread, *thread.comments]
    names = {
        *_WHOLE_NAME.findall(report.log.lower()),
        *(fact.value.lower() for fact in report.environment.values()),
        *(PureWindowsPath(frame.file).name.lower() for frame in frames),
        *(f"@{post.author}".lower() for post in posts),
    }
    packages |= {repository_package(repository_url)} - {""}
    return Familiar(repository_url, frozenset(packages), frozenset(names), messages)


def _packages(report: Report) -> set[str]:
    versioned = (name for name, fact in report.environment.items() if fact.value[:1].isdigit())
    raised_in = (frame.package for failure in report.failures for frame in failure.frames if frame.package)
    return {package_key(name) for name in (*versioned, *raised_in) if not _PLATFORM.fullmatch(name)}
