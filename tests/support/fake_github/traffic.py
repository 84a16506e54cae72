"""The log of requests, the hourly quotas, and the faults that a test has ordered."""

import math
import random
import re
import time
from dataclasses import dataclass, field

SECONDARY_LIMIT = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."


@dataclass
class Request:
    method: str
    path: str  # without an Enterprise Server's prefix
    query: dict
    json: object
    headers: dict
    status: int | None = None
    points: int = 0  # what a GraphQL query cost
    at: float = field(default_factory=time.monotonic)

    def matches(self, pattern):
        """`pattern` is a function of the request, or is searched for in "METHOD /path"."""
        return pattern(self) if callable(pattern) else bool(re.search(pattern, f"{self.method} {self.path}"))


@dataclass
class Quota:
    limit: int = 5000
    used: int = 0
    resets_at: int = 0

    @property
    def remaining(self):
        if time.time() >= self.resets_at:
            self.used, self.resets_at = 0, math.ceil(time.time()) + 3600
        return max(self.limit - self.used, 0)

    def leave(self, remaining, resets_in=3600):
        self.used, self.resets_at = self.limit - remaining, math.ceil(time.time() + resets_in)

    def figures(self):
        return {"remaining": self.remaining, "limit": self.limit, "used": self.used, "reset": self.resets_at}


@dataclass
class Fault:
    on: object
    times: float
    chance: float
    seconds: float = 0
    status: int | None = None
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    after_accepting: bool = False


class Faults:
    """Each order holds for the next `times` requests that match `on` (see Request.matches).

    `times=math.inf` lasts until `clear`; with `chance`, only that share of them is struck.
    """

    def __init__(self):
        self._ordered, self._broken = [], []
        self._random = random.Random(0)

    def fail(self, status=500, on="", times=1, chance=1.0, message="Server Error"):
        self._ordered.append(Fault(on, times, chance, status=status, message=message))

    def fail_after_accepting(self, status=502, on="^(POST|PATCH|DELETE) /repos", times=1, chance=1.0):
        self._ordered.append(Fault(on, times, chance, status=status, after_accepting=True))

    def lag(self, seconds, on="", times=1, chance=1.0):
        """The request takes effect at once; its reply is late."""
        self._ordered.append(Fault(on, times, chance, seconds=seconds))

    def limit_secondary(self, status=403, retry_after=1, on="", times=1, chance=1.0):
        """403 or 429, and from GraphQL also 200; `retry_after=None` leaves that header out."""
        headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
        self._ordered.append(
            Fault(on, times, chance, status=status, message=SECONDARY_LIMIT, headers=headers)
        )

    def break_item(self, *items):
        """GraphQL fails on the text of an issue, comment, release or file (given as bytes), until `clear`.

        With `(issue, "number")`, it fails even on that.
        """
        self._broken += items

    def is_broken(self, item):
        return item in self._broken

    def clear(self):
        self._ordered, self._broken = [], []

    def take(self, request):
        for fault in self._ordered:
            if fault.times > 0 and request.matches(fault.on) and self._random.random() < fault.chance:
                fault.times -= 1
                return fault
        return None
