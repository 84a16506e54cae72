"""`knownfix runner`: one job at a time on each GPU, or on the CPU. It knows only its own keys in Redis."""

import logging
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta

from pydantic import ValidationError
from redis import AuthenticationError, ConnectionPool, Redis, RedisError, ResponseError
from redis.exceptions import NoPermissionError

from worker.config import RUNNER_NAME, ConfigError
from worker.repro.executor import execute
from worker.repro.host import Gpu, RunnerConfig
from worker.repro.messages import (
    BOTS_OWN,
    USER_PREFIX,
    Handover,
    Order,
    Progress,
    RunnerKeys,
    connect,
    queue_name,
)

log = logging.getLogger(__name__)

KEEP = timedelta(days=1)
BEATS_BEFORE_LOST = 6
UNREADABLE_ORDER = Progress(
    done=True, problem="The runner cannot read the job. Does it run the same version of knownfix?"
)


class Runner:
    def __init__(self, config: RunnerConfig, url: str, gpus: Sequence[Gpu]) -> None:
        self._config = config
        self._redis = connect(url)
        self.name = _checked_name(self._redis)
        self._keys = RunnerKeys(self.name)
        self._slots: Sequence[Gpu | None] = gpus or [None]
        self.queues = sorted({queue for gpu in self._slots for queue in _queues(gpu)})

    def serve(self, stopping: threading.Event) -> bool:
        """Until told to stop; False if a worker died. A run under way dies with the process."""
        self._announce()  # a rule for another name fails here, and not for ever in a thread
        workers = [threading.Thread(target=self._work, args=(gpu,), daemon=True) for gpu in self._slots]
        for worker in workers:
            worker.start()
        while not stopping.wait(self._config.timing.runner_announcement):
            if not all(worker.is_alive() for worker in workers):
                return False
            with suppress(RedisError):
                self._announce()
        return True

    def _announce(self) -> None:
        for queue in self.queues:
            self._redis.set(self._keys.served(queue), 1, ex=KEEP)

    def _work(self, gpu: Gpu | None) -> None:
        while True:
            try:
                if job := self._offer(_queues(gpu)):
                    self._take(gpu, job)
            except RedisError as error:
                log.warning("Redis is out of reach: %s", error)
                time.sleep(self._config.timing.runner_offer)

    def _offer(self, queues: list[str]) -> Handover | None:
        """Only a free GPU asks for work, so a busy one hoards none."""
        seconds = self._config.timing.runner_offer
        for queue in queues:
            self._redis.set(self._keys.free(queue), 1, ex=5 * seconds)
        if not (popped := self._redis.brpop([self._keys.jobs(queue) for queue in queues], seconds)):
            return None
        self._redis.delete(*map(self._keys.free, queues))
        return Handover.model_validate_json(popped[1])

    def _take(self, gpu: Gpu | None, job: Handover) -> None:
        try:
            self._redis.rename(self._keys.wanted(job.token), self._keys.progress(job.token))
        except ResponseError as error:
            log.info("Job %.8s was withdrawn: %s", job.token, error)
            return
        log.info("Job %.8s starts on %s", job.token, gpu.name if gpu else "the CPU")
        reporter = _Reporter(self, job.token, job.lost_seconds)
        try:
            for progress in execute(Order.model_validate_json(job.order), self._config, gpu):
                reporter.tell(progress)
        except ValidationError:
            reporter.tell(UNREADABLE_ORDER)
        except Exception:
            log.exception("Job %.8s failed", job.token)
            reporter.tell(Progress(done=True, problem="The runner failed; its log says why."))
        log.info("Job %.8s has ended", job.token)

    def publish(self, token: str, progress: Progress, lost_seconds: int) -> bool:
        keep = KEEP if progress.done else timedelta(seconds=lost_seconds)
        try:
            self._redis.set(self._keys.progress(token), progress.model_dump_json(), ex=keep)
        except RedisError as error:
            log.warning("Redis is out of reach: %s", error)
            return False
        return True


class _Reporter:
    """Repeats the latest progress as a sign of life, until the last one has arrived."""

    def __init__(self, runner: Runner, token: str, lost_seconds: int) -> None:
        self._progress, self._news = Progress(), threading.Event()
        threading.Thread(target=self._repeat, args=(runner, token, lost_seconds), daemon=True).start()

    def tell(self, progress: Progress) -> None:
        self._progress = progress
        self._news.set()

    def _repeat(self, runner: Runner, token: str, lost_seconds: int) -> None:
        while True:
            self._news.clear()
            progress = self._progress
            if runner.publish(token, progress, lost_seconds) and progress.done:
                return
            self._news.wait(lost_seconds / BEATS_BEFORE_LOST)


def _queues(gpu: Gpu | None) -> list[str]:
    return [queue_name(kind) for kind in (*(gpu.kinds if gpu else ()), None)]


def _checked_name(redis: Redis) -> str:
    """A runner is who its Redis user says. It does not work where its host could reach others' keys."""
    pool = redis.connection_pool
    user = re.fullmatch(f"{USER_PREFIX}({RUNNER_NAME})", pool.connection_kwargs.get("username", ""))
    if not user:
        problem = f"each runner needs a Redis user of its own, {USER_PREFIX}NAME"
    elif _reaches_the_bots_keys(redis):
        problem = f"the user {user[0]} reaches keys that are not its own"
    else:
        without_login = pool.connection_kwargs | {"username": None, "password": None}
        nameless = ConnectionPool(pool.connection_class, **without_login)
        try:
            is_open = _reaches_the_bots_keys(Redis.from_pool(nameless))
        except AuthenticationError:
            is_open = False
        if not is_open:
            return user[1]
        problem = "this Redis lets anyone in, so give its default user a password"
    raise ConfigError(f"REDIS_URL: {problem}; see docs/reproducers.md")


def _reaches_the_bots_keys(redis: Redis) -> bool:
    try:
        redis.delete(f"{BOTS_OWN}unused")
    except NoPermissionError:
        return False
    return True
