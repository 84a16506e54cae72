"""Carrying out an order: the one executor behind the command line, the runner and the workflow."""

import json
import platform
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from classifier.environment import package_key
from classifier.environment.systems import find_cpu_architecture
from classifier.text.secrets import mask_secrets
from worker.repro.environments import Environments, InstallError
from worker.repro.host import Gpu, RunnerConfig
from worker.repro.logs import opening_pattern
from worker.repro.messages import (
    MAX_LINE_CHARACTERS,
    MAX_OUTPUT_CHARACTERS,
    MAX_RUNS,
    Order,
    Progress,
    Run,
    Script,
)
from worker.repro.orders import imported_packages
from worker.repro.sandbox import SandboxError, run_sandboxed, sandbox_problem
from worker.repro.verdicts import judge, same_cause

_LIST_VERSIONS = Script(
    text="""
import importlib.metadata, json, platform
found = {str(each.metadata["Name"]): each.version for each in importlib.metadata.distributions()}
print(json.dumps({**found, "python": platform.python_version()}))
"""
)
# An index's address is the operator's business.
_ADDRESS = re.compile(r"\w+://\S+")


class _GivingUpError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Change:
    """Two releases between which the script starts or stops failing."""

    before: Version
    after: Version
    broke: bool


def execute(order: Order, config: RunnerConfig, gpu: Gpu | None) -> Iterator[Progress]:
    """Carry out an order, yielding the progress after each run, and a last one that is done."""
    executor = _Executor(order, config, gpu if order.gpu else None)
    problem = ""
    try:
        for run in executor.carry_out():
            executor.runs.append(run)
            yield Progress(runs=tuple(executor.runs))
    except (_GivingUpError, SandboxError) as error:
        problem = str(error)
    except InstallError as error:
        problem = f"The package's releases could not be listed: {_public_message(error)}"
    problem = problem[:MAX_LINE_CHARACTERS]
    yield Progress(runs=tuple(executor.runs), done=True, exhausted=executor.exhausted, problem=problem)


class _Executor:
    def __init__(self, order: Order, config: RunnerConfig, gpu: Gpu | None) -> None:
        self.order, self.config, self.gpu = order, config, gpu
        self.runs: list[Run] = []
        self.exhausted = False
        self.package = order.package or ""
        self.allowed = {package_key(Requirement(entry).name): entry for entry in config.packages}
        self.imported = imported_packages(order.script)

    @cached_property
    def environments(self) -> Environments:
        return Environments(self.config)

    def carry_out(self) -> Iterator[Run]:
        if self.order.gpu and not self.gpu:
            raise _GivingUpError("The runner that took the job has no such GPU.")
        if not self.package:
            yield self._run_on(self.config.python)
        elif self.package not in self.allowed:
            raise _GivingUpError(f"{self.package} is not among the packages that the runner may install.")
        elif self.order.bisect:
            yield from self._bisect()
        elif self.order.releases:
            yield from (self._run_release(Version(release)) for release in self.order.releases)
        else:
            yield from self._reported_and_latest()

    def _reported_and_latest(self) -> Iterator[Run]:
        reported = Version(self.order.reported_release) if self.order.reported_release else None
        latest = next(self._releases(), None)
        if not reported and not latest:
            raise self._no_releases()
        if reported:
            yield self._run_as_reported(reported).model_copy(update={"is_latest": reported == latest})
        if latest and latest != reported:
            yield self._run_release(latest).model_copy(update={"is_latest": True})

    def _bisect(self) -> Iterator[Run]:
        """On one Python throughout, so that only the release differs."""
        given = [Version(release) for release in self.order.releases]
        bounded = len(given) == 2
        bounds = (f"{self.package_name}>={min(given)},<={max(given)}",) if bounded else ()
        listed = list(self._releases(*bounds))
        if not listed:
            raise self._no_releases()
        reported, latest = self.order.reported_release, str(listed[0])
        hints = [(reported, latest, self.order.last_good), (reported or latest,), ()][min(len(given), 2)]
        hinted = [Version(hint) for hint in hints if hint and Version(hint) in listed]
        # The release that should fail goes first: without a reported error, its error is the one sought.
        first = list(dict.fromkeys([*given[1:2], *hinted, *given[:1]]))
        releases = sorted({*listed, *first})
        while release := (first.pop(0) if first else next_release(releases, self.runs, bounded)):
            if len(self.runs) == MAX_RUNS:
                return
            run = self._run_release(release)
            yield run.model_copy(update={"is_latest": not bounded and release == listed[0]})
        self.exhausted = True

    @property
    def package_name(self) -> str:
        """The operator's edition of it, such as paddlepaddle-gpu."""
        return Requirement(self.allowed[self.package]).name

    def _releases(self, *bounds: str) -> Iterator[Version]:
        allowed = f"{self.package_name}{Requirement(self.allowed[self.package]).specifier}"
        return self.environments.uv.releases(self.config.python, self.package_name, (allowed, *bounds))

    def _no_releases(self) -> _GivingUpError:
        return _GivingUpError(f"No such release of {self.package} has a wheel for the runner's Python.")

    def _requirements(self, versions: dict[str, str]) -> list[str]:
        """Names come from the allow-list alone; an issue gives nothing but version numbers."""
        wanted = [key for key in dict.fromkeys((self.package, *self.imported)) if key in self.allowed]
        pins = [
            f"{Requirement(self.allowed[key]).name}=={versions[key]}" for key in wanted if key in versions
        ]
        return [*(self.allowed[key] for key in wanted), *pins]

    def _run_as_reported(self, release: Version) -> Run:
        """As close to the reporter's Python and other packages as can be installed."""
        uv, versions = self.environments.uv, self.order.versions
        theirs = uv.find_python(Version(versions["python"])) if "python" in versions else None
        for python in dict.fromkeys(filter(None, (theirs, self.config.python))):
            for pinned in (versions, {self.package: str(release)}):
                try:
                    pins = uv.resolve(python, self._requirements(pinned))
                except InstallError:
                    continue
                return self._run_release(release, python, pins)
        return self._run_release(release)

    def _run_release(self, release: Version, python: Path | None = None, pins: Sequence[str] = ()) -> Run:
        python, uv = python or self.config.python, self.environments.uv
        try:
            pins = pins or uv.resolve(python, self._requirements({self.package: str(release)}))
            with self.environments.use(python, pins) as interpreter:
                run = self._run_on(interpreter)
        except InstallError as error:
            run = Run(
                verdict="could_not_run",
                reason="this release cannot be installed",
                output=_public_message(error),
            )
        return run.model_copy(update={"release": str(release)})

    def _run_on(self, python: Path) -> Run:
        # Apart from the script, which could forge it. It also proves that the sandbox works.
        listing = run_sandboxed(_LIST_VERSIONS, python, self.config, timeout=60)
        if listing.status:
            raise SandboxError(sandbox_problem(self.config) or "The environment's Python does not start.")
        installed = json.loads(listing.output.strip().rpartition("\n")[2])
        named = {"python", self.package, *self.imported}
        versions = {
            name.lower(): version for name, version in installed.items() if package_key(name) in named
        }
        causes = filter(None, (self.order.reported, *self.order.also_reported))
        sought = "|".join(filter(None, map(opening_pattern, causes)))
        outcome = run_sandboxed(self.order.script, python, self.config, self.order.timeout, self.gpu, sought)
        host = {"versions": versions, "cpu_arch": find_cpu_architecture(platform.machine())}
        used = {"gpu": self.gpu.name, "driver": self.gpu.driver} if self.gpu else {}
        return judge(outcome, self.order).model_copy(update={**host, **used})


def find_change(runs: Sequence[Run]) -> Change | None:
    """The newest change, as narrowly as these runs show it."""
    fails = _fails(runs)
    changes = [Change(old, new, fails[new]) for old, new in pairwise(fails) if fails[old] != fails[new]]
    return changes[-1] if changes else None


def next_release(releases: Sequence[Version], runs: Sequence[Run], bounded: bool) -> Version | None:
    """
    The release that a bisection should run next; None when no further run would tell more.

    `releases` is sorted, and holds those that were run.
    """
    tried = {Version(run.release) for run in runs if run.release}
    untried = [release for release in releases if release not in tried]
    if change := find_change(runs):
        between = [release for release in untried if change.before < release < change.after]
        return between[len(between) // 2] if between else None
    fails = _fails(runs)
    if not fails:
        # Where the script itself is at fault, no release will do better.
        return untried[-1] if untried and not any(run.versions for run in runs) else None
    older = [release for release in untried if release < min(fails)]
    newer = [release for release in untried if release > max(fails)]
    if bounded:
        # An end that says nothing gives way to its neighbour.
        return next(iter(older[:1] + newer[-1:]), None)
    if not any(fails.values()):
        return releases[-1] if releases[-1] in newer else None
    if not older:
        return None
    # It fails on all so far: go back, twice as far each time, and by halves once that says nothing.
    silent = [release for release in tried if release < min(fails)]
    if silent:
        between = [release for release in older if release > max(silent)]
        return between[len(between) // 2] if between else None
    return older[-min(2 ** len(fails), len(older))]


def _public_message(error: InstallError) -> str:
    return mask_secrets(_ADDRESS.sub("[address]", str(error))).strip()[:MAX_OUTPUT_CHARACTERS]


def _fails(runs: Sequence[Run]) -> dict[Version, bool]:
    """Whether each release fails, oldest first. One that fails in some other way says nothing."""
    failures = [run for run in runs if run.verdict == "reproduced"]
    if not failures:
        # A report of wrong numbers has no error, and a maintainer's script asserts: the first one counts.
        errors = [(run, run.error) for run in runs if run.verdict == "different_error" and run.error]
        failures = [run for run, error in errors if same_cause(error, errors[0][1])]
    telling = (run for run in runs if run.verdict == "passed" or run in failures)
    return dict(sorted((Version(run.release), run in failures) for run in telling if run.release))
