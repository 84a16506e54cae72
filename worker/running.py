"""Running the jobs that are due, and deciding what a failure means."""

import logging
import random
from collections.abc import Callable, Sequence
from datetime import timedelta

from classifier.text.secrets import mask_secrets
from knowledge.search.embedder import EmbedderError
from knowledge.storage import jobs
from knowledge.storage.installations import installation_state
from knowledge.storage.jobs import Job, Queue
from knowledge.storage.removals import RETRACT
from worker.config import ConfigError
from worker.context import Context
from worker.github.errors import GitHubError, RateLimitedError
from worker.handlers import HANDLERS
from worker.installations import SUSPENDED
from worker.kinds import COMMAND
from worker.runs import Run, RunEndedError, StoppingError, Timing

log = logging.getLogger(__name__)

MAX_ERROR_CHARACTERS = 1000
OPERATOR_RETRY = timedelta(minutes=1)
# The catch-up after a suspension would not find these again. It resumes them before it reads anything.
OUTLAST_SUSPENSION = frozenset({COMMAND.name, RETRACT.name})
SUSPENDED_RETRY = timedelta(minutes=5)


class _SuspendedError(Exception):
    pass


def run_next_job(
    context: Context, queue: Queue, pick: Callable[[Sequence[str]], str] = random.choice
) -> bool:
    """In this thread; False if none was due."""
    job = jobs.claim(context.engine, queue, pick=pick)
    if job:
        run_job(context, Run(context.engine, job, queue, Timing()))
    return job is not None


def run_job(context: Context, run: Run) -> None:
    origin = jobs.running_origin.set(run.job.origin)
    try:
        with run.leased():
            _run(context, run.job)
    except RunEndedError:
        log.warning("%s came back after it had been given up; its work is dropped.", run.job.key)
    finally:
        jobs.running_origin.reset(origin)


def _is_wanted(context: Context, job: Job) -> bool:
    if job.repository_id is None or (repository := context.repository(job.repository_id)).active:
        return True
    if job.kind in OUTLAST_SUSPENSION:
        with context.engine.connect() as connection:
            if installation_state(connection, repository.installation_id or 0) == "suspended":
                raise _SuspendedError
    return False


def _run(context: Context, job: Job) -> None:
    try:
        again_in = HANDLERS[job.kind](context, job) if _is_wanted(context, job) else None
    except RunEndedError:
        raise
    except _SuspendedError:
        with context.engine.begin() as connection:
            jobs.postpone(connection, job, SUSPENDED_RETRY, SUSPENDED)
    except StoppingError as error:
        with context.engine.begin() as connection:
            jobs.postpone(connection, job, timedelta(), str(error))
    except RateLimitedError as limit:
        log.info("%s: %s", job.key, limit)
        with context.engine.begin() as connection:
            jobs.postpone(connection, job, limit.wait, str(limit))
    except (EmbedderError, ConfigError) as error:
        # No fault of the job's, so it waits for as long as the operator needs.
        log.critical("%s waits: %s. Run `knownfix doctor`.", job.key, error)
        with context.engine.begin() as connection:
            jobs.postpone(connection, job, OPERATOR_RETRY, mask_secrets(str(error))[:MAX_ERROR_CHARACTERS])
    except Exception as error:
        log.error(
            "%s failed, attempt %d: %s",
            job.key,
            job.attempts,
            error,
            exc_info=not isinstance(error, GitHubError),
        )
        summary = mask_secrets(f"{type(error).__name__}: {error}")[:MAX_ERROR_CHARACTERS]
        with context.engine.begin() as connection:
            jobs.fail(connection, job, summary.encode(errors="replace").decode().replace("\0", ""))
    else:
        with context.engine.begin() as connection:
            if again_in is None:
                jobs.finish(connection, job)
            else:
                jobs.postpone(connection, job, again_in)
