"""What is known about a repository, and what is decided from it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # how long work tells its step, what is done and the total


def no_progress(step: str, done: int, total: int) -> None:
    """For callers that nobody watches."""
