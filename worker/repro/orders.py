"""From a report to the order that a runner gets."""

import re
import sys
from collections.abc import Sequence

from classifier.environment import package_key, parse_version
from classifier.facts import Report
from worker.repro.lacks import is_raised_on_a_gpu
from worker.repro.messages import MAX_OTHER_ERRORS, MAX_PACKAGES, Order, Script
from worker.repro.platforms import reported_platform
from worker.repro.verdicts import cause_of

_IMPORT = re.compile(
    r"(?:^|[;\"'])[ \t]*+(?:from +(\w+)[\w.]* +import\b|import +([\w., ]{1,300}))|\bpython3? +-m +(\w+)",
    re.M | re.A,
)
_ASKS_FOR_A_GPU = re.compile(
    r"cuda|cudnn|nccl|(?<![a-z])gpus?(?![a-z])|device_map|\b(?:cupy|triton|vllm|tensorrt|flash_attn)\b", re.I
)
# These take a GPU without being told to.
_TAKE_ANY_GPU = frozenset({"jax", "tensorflow", "keras", "paddlepaddle"})


def imported_packages(script: Script) -> list[str]:
    """By pattern, which also reads the Python inside a shell script."""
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
    return Order(
        script=script,
        reported=cause_of(report.error) if report.error else None,
        also_reported=tuple(cause_of(other) for other in report.failures[1:] if other.type)[
            :MAX_OTHER_ERRORS
        ],
        platform=reported_platform(report),
        timeout=timeout,
        gpu=gpu,
        package=package,
        versions={name: version.public for name, version in versions.items() if version},
        releases=tuple(releases),
        bisect=bisect,
        last_good=last_good.public if last_good else None,
    )
