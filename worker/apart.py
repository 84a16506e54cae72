"""Long computations, each in a process that neither stalls the worker's threads nor leaves memory behind."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from tempfile import TemporaryFile

from classifier.text.secrets import mask_secrets
from worker.context import Context
from worker.runs import check_still_wanted

NICENESS = 10
CHECK_SECONDS = 0.2
ERROR_TAIL_CHARACTERS = 500


def run_apart(context: Context, work: Callable[[Context, int], None], repository_id: int) -> None:
    """The process ends with its job, and with this process, however either ends."""
    settings = {"DATABASE_URL": context.config.database_address(), "KNOWNFIX_EMBEDDER": context.embedder.tag}
    with (
        TemporaryFile("w+", errors="replace") as errors,
        subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, f"{work.__module__}:{work.__name__}", str(repository_id)],
            env=os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,  # or Ctrl-C would count as the job's failure
        ) as process,
    ):
        try:
            while process.poll() is None:
                check_still_wanted()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(CHECK_SECONDS)
        finally:
            process.kill()
        if process.returncode:
            errors.seek(0)
            tail = mask_secrets(errors.read())[-ERROR_TAIL_CHARACTERS:]
            raise RuntimeError(f"{work.__name__} ended with status {process.returncode}: {tail}")


def _exit_with_parent() -> None:
    """Nothing is ever written to standard input, which ends when the parent does, even by SIGKILL."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    os.nice(NICENESS)
    resolve_name(sys.argv[1])(Context(), int(sys.argv[2]))
