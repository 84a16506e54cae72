"""Virtual environments: built by uv, kept by their exact contents, within a cap on their size."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version
from uv import find_uv_bin

from worker.repro.host import RunnerConfig
from worker.repro.messages import INSTALL_SECONDS

# Building a source distribution would run its code outside the sandbox.
_WHEELS_ONLY = ("--only-binary", ":all:", "--no-sources")
_NO_SOLUTION = "No solution found"


class InstallError(Exception):
    """Holds what uv said."""


@dataclass(frozen=True, slots=True)
class Uv:
    """Resolves and installs with uv, which finds the package index in the operator's own configuration."""

    folder: Path  # it works here, so that no project's settings reach it

    @property
    def downloads(self) -> Path:
        return self.folder / "downloads"

    def find_python(self, version: Version) -> Path | None:
        """One of this minor version that the host already has."""
        minor = f"{version.major}.{version.minor}"
        try:
            return Path(self._run("python", "find", "--system", "--no-project", minor).strip())
        except InstallError:
            return None

    def resolve(self, python: Path, requirements: Sequence[str], *options: str) -> list[str]:
        """Every package that they need, pinned."""
        command = ("pip", "compile", "-", "--no-header", "--no-annotate", "--python", str(python))
        return self._run(*command, *_WHEELS_ONLY, *options, given=requirements).splitlines()

    def releases(self, python: Path, name: str, bounds: Sequence[str]) -> Iterator[Version]:
        """Those with a wheel for this Python, newest first. uv lists none, so each is asked for in turn."""
        wanted = [name, *bounds]
        while True:
            try:
                (pin,) = self.resolve(python, wanted, "--no-deps", "--prerelease", "disallow")
            except InstallError as error:
                if _NO_SOLUTION in str(error):
                    return
                raise
            release = Version(Version(pin.partition("==")[2]).public)
            yield release
            wanted = [f"{name}<{release}", *bounds]

    def build(self, python: Path, pins: Sequence[str], place: Path) -> None:
        self._run("venv", "--no-project", "--python", str(python), str(place))
        if pins:
            into = ("--python", str(place / "bin/python"), "--link-mode", "hardlink")
            self._run("pip", "install", "-r", "-", "--no-deps", *into, *_WHEELS_ONLY, given=pins)

    def drop_downloads(self) -> None:
        self._run("cache", "clean")

    def _run(self, *arguments: str, given: Sequence[str] = ()) -> str:
        options = ("--cache-dir", str(self.downloads), "--no-python-downloads", "--color", "never")
        try:
            answer = subprocess.run(
                [find_uv_bin(), *options, *arguments],
                input="\n".join(given),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                cwd=self.folder,
                timeout=INSTALL_SECONDS,
                umask=0o022,  # the sandbox's user must read what is installed
            )
        except subprocess.TimeoutExpired as error:
            raise InstallError(f"uv did not finish in {INSTALL_SECONDS} s") from error
        if answer.returncode:
            raise InstallError(answer.stderr)
        return answer.stdout


class Environments:
    """Several runners may share the folder: they take turns to build, and evict nothing that is in use."""

    def __init__(self, config: RunnerConfig) -> None:
        self._folder = config.cache.expanduser().absolute()
        self._folder.mkdir(parents=True, exist_ok=True)
        self._cap = config.cache_size
        self.uv = Uv(self._folder)

    @contextmanager
    def use(self, python: Path, pins: Sequence[str]) -> Iterator[Path]:
        """The interpreter of an environment with just these packages."""
        name = hashlib.sha256("\n".join((str(python.resolve()), *pins)).encode()).hexdigest()[:20]
        place = self._folder / f"env-{name}"
        ready = place / "ready"
        with _locked(place.with_suffix(".lock"), fcntl.LOCK_SH):
            if not ready.exists():
                self._build(python, pins, place)
            ready.touch()
            yield place / "bin/python"

    def _build(self, python: Path, pins: Sequence[str], place: Path) -> None:
        with _locked(self._folder / "building.lock", fcntl.LOCK_EX):
            if (place / "ready").exists():
                return
            shutil.rmtree(place, ignore_errors=True)
            try:
                self.uv.build(python, pins, place)
                (place / "ready").touch()
            finally:
                self._trim()

    def _trim(self) -> None:
        if self._size() <= self._cap:
            return
        # Environments are hard links into uv's downloads; while those stay, evicting frees nothing.
        self.uv.drop_downloads()
        for place in sorted((path for path in self._folder.glob("env-*") if path.is_dir()), key=_last_used):
            if self._size() <= self._cap:
                return
            with (
                suppress(BlockingIOError),
                _locked(place.with_suffix(".lock"), fcntl.LOCK_EX | fcntl.LOCK_NB),
            ):
                (place / "ready").unlink(missing_ok=True)
                shutil.rmtree(place)

    def _size(self) -> int:
        sizes = {}
        for folder, _, names in os.walk(self._folder):
            for name in names:
                with suppress(FileNotFoundError):
                    status = os.lstat(f"{folder}/{name}")
                    sizes[status.st_ino] = status.st_size
        return sum(sizes.values())


def _last_used(place: Path) -> float:
    ready = place / "ready"
    return ready.stat().st_mtime if ready.exists() else 0


@contextmanager
def _locked(path: Path, how: int) -> Iterator[None]:
    with path.open("a") as file:
        fcntl.flock(file, how)
        yield
