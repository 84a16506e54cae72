"""What travels to a runner and back, and where. Neither side trusts the other, so every field is bounded."""

from dataclasses import dataclass
from typing import Annotated, Literal

from packaging.version import Version
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints
from redis import Redis

from worker.config import GPU_KIND

MAX_SCRIPT_CHARACTERS = 40_000
MAX_OUTPUT_CHARACTERS = 6000
MAX_LINE_CHARACTERS = 300
MAX_OTHER_ERRORS = 3
MAX_PACKAGES = 30
MAX_RELEASES = 4
MAX_RUNS = 20
MAX_PROGRESS_BYTES = 1 << 20
INSTALL_SECONDS = 1200

Verdict = Literal["reproduced", "different_error", "passed", "timed_out", "no_script", "could_not_run"]
Line = Annotated[str, StringConstraints(max_length=MAX_LINE_CHARACTERS)]
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$")]
# Without its build label: `2.1.2+cu121` is the release 2.1.2.
Release = Annotated[str, StringConstraints(max_length=60), AfterValidator(lambda text: Version(text).public)]

PREFIX = "knownfix-repro:"
USER_PREFIX = "knownfix-runner-"
# Under the empty name, which no runner has.
BOTS_OWN = f"{PREFIX}:"


class _Message(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)


class Script(_Message):
    text: str = Field(max_length=MAX_SCRIPT_CHARACTERS)
    language: Literal["python", "shell"] = "python"


class Cause(_Message):
    """A root cause, as far as it is needed to know it again."""

    headline: Line
    fingerprint: Line
    gist: Line  # the fingerprint that it would have without frames
    place: Line = ""  # the file that raised it, if there are frames
    is_typed: bool = False

    @property
    def type_and_message(self) -> tuple[str, str]:
        name, _, message = self.headline.partition(": ")
        return (name, message) if self.is_typed else ("", self.headline)


class Platform(_Message):
    """The reporter's, as far as the report tells."""

    system: Line | None = None
    cpu_arch: Line | None = None
    device: Line | None = None
    vendor: Line | None = None


class Order(_Message):
    """All that a runner needs."""

    script: Script
    reported: Cause | None = None
    # The report's other exceptions, such as those that wrap its root cause.
    also_reported: tuple[Cause, ...] = Field((), max_length=MAX_OTHER_ERRORS)
    platform: Platform = Platform()
    timeout: int = Field(ge=1, le=86_400)
    # A kind such as `h100`, or `any`; None for the CPU.
    gpu: str | None = Field(None, pattern=GPU_KIND)
    # Without a package, the script runs on the interpreter as it is.
    package: Name | None = None
    # The reporter's versions: of Python, the package, and what the script imports.
    versions: dict[Name, Release] = Field({}, max_length=MAX_PACKAGES + 2)
    # Those to run on, or to bisect between, in place of the defaults.
    releases: tuple[Release, ...] = Field((), max_length=MAX_RELEASES)
    bisect: bool = False
    last_good: Release | None = None

    @property
    def reported_release(self) -> str | None:
        return self.versions.get(self.package or "")

    @property
    def longest_seconds(self) -> int:
        return (MAX_RUNS if self.bisect else MAX_RELEASES) * (self.timeout + INSTALL_SECONDS)


class Handover(_Message):
    """An order on its way through Redis. It stays text, so that a runner can say that it cannot read it."""

    token: str
    order: str
    lost_seconds: int


class Run(_Message):
    verdict: Verdict
    release: Release | None = None
    is_latest: bool = False
    error: Cause | None = None
    reason: Line = ""
    output: str = Field("", max_length=MAX_OUTPUT_CHARACTERS)
    # What the sandbox really held.
    versions: dict[Name, Line] = Field({}, max_length=MAX_PACKAGES + 2)
    cpu_arch: Line | None = None
    gpu: Line | None = None
    driver: Line | None = None


class Progress(_Message):
    runs: tuple[Run, ...] = Field((), max_length=MAX_RUNS)
    done: bool = False
    # A bisection that has no release left to try.
    exhausted: bool = False
    # Why the runner gave up.
    problem: Line = ""


@dataclass(frozen=True, slots=True)
class RunnerKeys:
    """
    Where the bot and a runner meet in Redis. The runner's prefix is all that its user may touch.

    A runner says that it is `free`. The bot picks one, notes it as the job's `holder`, sets `wanted` and
    pushes the job. The runner takes the job by renaming that key to `progress`, which it keeps from expiring.
    """

    name: str

    def served(self, queue: str) -> str:
        return f"{PREFIX}{self.name}:served:{queue}"

    def free(self, queue: str) -> str:
        return f"{PREFIX}{self.name}:free:{queue}"

    def jobs(self, queue: str) -> str:
        return f"{PREFIX}{self.name}:jobs:{queue}"

    def wanted(self, token: str) -> str:
        return f"{PREFIX}{self.name}:wanted:{token}"

    def progress(self, token: str) -> str:
        return f"{PREFIX}{self.name}:progress:{token}"

    def oldest(self, queue: str) -> str:
        """The bot's own: when the job that has waited longest for this runner was asked for."""
        return f"{BOTS_OWN}oldest:{self.name}:{queue}"


def queue_name(gpu: str | None) -> str:
    return f"gpu.{gpu}" if gpu else "cpu"


def holder_key(token: str) -> str:
    return f"{BOTS_OWN}holder:{token}"


def connect(url: str) -> Redis:
    client: Redis = Redis.from_url(url, socket_timeout=10, socket_connect_timeout=5)
    return client
