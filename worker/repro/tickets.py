"""An order as the bot keeps it, and what each way to a runner must do with one."""

import secrets
from datetime import datetime, timedelta
from typing import Protocol

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from classifier.facts import Language
from knowledge.settings import ReproSettings
from worker.repro.messages import MAX_PROGRESS_BYTES, Order, Progress


class Ticket(BaseModel):
    model_config = ConfigDict(frozen=True)

    key: str  # the command's
    number: int
    comment_id: int
    commanded_at: datetime | None
    script_is_given: bool  # with the command, and not the report's
    settings: ReproSettings
    order: Order
    language: Language = "en"  # the report's
    # Names the order out there; whoever has not seen the order cannot guess it.
    token: str = Field(default_factory=lambda: secrets.token_hex(16))

    @property
    def slot(self) -> str:
        return f"repro-{self.key.removeprefix('command:').replace(':', '-')}"

    def status_key(self, step: str) -> str:
        return f"{self.key}:status:{step}"


class FailedError(Exception):
    """No result will come. Its message, safe Markdown, says why."""


class OutOfReachError(Exception):
    """No news for now."""


class Carrier(Protocol):
    longest_pause: timedelta  # between two looks

    def send(self) -> None:
        """Called after each look, until a runner has taken the order."""

    def look(self, waited: timedelta) -> Progress | None:
        """None while nobody has taken the order."""

    def withdraw(self) -> None: ...


def read_progress(data: bytes) -> Progress:
    try:
        if len(data) <= MAX_PROGRESS_BYTES:
            return Progress.model_validate_json(data)
    except ValidationError:
        pass
    raise FailedError("The runner's result cannot be read. Does it run the same version of knownfix?")
