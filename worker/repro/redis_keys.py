"""
Where the bot and its runners meet in Redis. Each runner has a prefix, which is all that its user may touch.

A runner says that it is `free`. The bot picks one, notes it as the job's `holder`, sets `wanted` and pushes
the job. The runner takes the job by renaming that key to `progress`, which it keeps from expiring.
"""

from dataclasses import dataclass

from redis import Redis

PREFIX = "knownfix-repro:"
USER_PREFIX = "knownfix-runner-"
# Under the empty name, which no runner has.
BOTS_OWN = f"{PREFIX}:"


def queue_name(gpu: str | None) -> str:
    return f"gpu.{gpu}" if gpu else "cpu"


@dataclass(frozen=True, slots=True)
class RunnerKeys:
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


def holder_key(token: str) -> str:
    return f"{BOTS_OWN}holder:{token}"


def oldest_key(runner: RunnerKeys, queue: str) -> str:
    """When the job that has waited longest for this runner was asked for."""
    return f"{BOTS_OWN}oldest:{runner.name}:{queue}"


def connect(url: str) -> Redis:
    client: Redis = Redis.from_url(url, socket_timeout=10, socket_connect_timeout=5)
    return client
