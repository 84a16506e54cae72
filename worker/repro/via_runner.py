"""The bot's side of the way to `knownfix runner`. A job is shown to one runner, and only its word counts."""

import random
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cache

from redis import Redis, RedisError, ResponseError

from knowledge.storage.repositories import Repository
from worker.config import Config
from worker.repro.comment import runner_for
from worker.repro.messages import (
    MAX_PROGRESS_BYTES,
    Handover,
    Progress,
    RunnerKeys,
    connect,
    holder_key,
    queue_name,
)
from worker.repro.tickets import FailedError, OutOfReachError, Reproduction, Ticket, read_progress

NO_REDIS = "Runners are reached through Redis, and the operator has set no `REDIS_URL`."
_client = cache(connect)


class ViaRunner:
    def __init__(self, config: Config, repository: Repository, ticket: Ticket, row: Reproduction) -> None:
        self._config, self._ticket, self._row = config, ticket, row
        self.longest_pause = timedelta(seconds=config.timing.longest_runner_poll)
        self._queue = queue_name(ticket.order.gpu)
        self._holder_key = holder_key(ticket.token)
        self._granted = [
            RunnerKeys(name)
            for name, grant in config.repro_runners.items()
            if grant.allows(repository.name, repository.private, ticket.order.gpu)
        ]
        self._handover = Handover(
            token=ticket.token, order=ticket.order.model_dump_json(), lost_seconds=config.repro_lost_seconds
        ).model_dump_json()

    def send(self) -> None:
        """To a runner that is free, unless one has it. If that one does not start it, the next gets it."""
        token = self._ticket.token
        with self._reaching() as redis:
            holder = self._holder(redis)
            if holder in self._granted and redis.exists(holder.wanted(token), holder.progress(token)):
                return
            if holder:
                self._take_back(redis, holder)
            for runner in random.sample(self._granted, len(self._granted)):
                # Of the jobs that want this offer, one deletes it.
                if self._is_next(redis, runner) and redis.delete(runner.free(self._queue)):
                    self._hand_over(redis, runner)
                    return

    def poll(self, waited: timedelta) -> Progress | None:
        order = self._ticket.order
        other = " With `--cpu` the script runs without one." if order.gpu else ""
        with self._reaching() as redis:
            if not self._granted:
                setting = "The operator's `KNOWNFIX_REPRO_RUNNERS`"
                raise FailedError(f"{setting} gives this repository no {runner_for(order)}.{other}")
            holder = self._holder(redis)
            if holder in self._granted and (progress := self._progress(redis, holder)):
                return progress
            if self._row.started_at:
                raise FailedError("The runner was lost before it finished, or Redis lost the job.")
            served = redis.exists(*(runner.served(self._queue) for runner in self._granted))
        if not served and waited.total_seconds() > self._config.repro_lost_seconds:
            raise FailedError(f"No {runner_for(order)} has been online in the last day.{other}")
        return None

    def withdraw(self) -> None:
        with suppress(OutOfReachError, FailedError), self._reaching() as redis:
            if holder := self._holder(redis):
                self._take_back(redis, holder)
            self._leave_the_line(redis)

    def _holder(self, redis: Redis) -> RunnerKeys | None:
        name = redis.get(self._holder_key)
        return RunnerKeys(name.decode()) if isinstance(name, bytes) else None

    def _progress(self, redis: Redis, holder: RunnerKeys) -> Progress | None:
        at_once = redis.pipeline()
        at_once.getrange(holder.progress(self._ticket.token), 0, MAX_PROGRESS_BYTES)
        (data,) = at_once.execute(raise_on_error=False)
        return read_progress(b"" if isinstance(data, ResponseError) else data) if data else None

    def _is_next(self, redis: Redis, runner: RunnerKeys) -> bool:
        """The oldest job keeps its place for as long as it keeps asking."""
        key, asked_at = runner.oldest(self._queue), self._row.asked_at.timestamp()
        if float(redis.get(key) or "inf") < asked_at:
            return False
        redis.set(key, asked_at, px=3 * self.longest_pause)
        return True

    def _leave_the_line(self, redis: Redis) -> None:
        for key in (runner.oldest(self._queue) for runner in self._granted):
            if float(redis.get(key) or "inf") == self._row.asked_at.timestamp():
                redis.delete(key)

    def _hand_over(self, redis: Redis, runner: RunnerKeys) -> None:
        lost_seconds, jobs = self._config.repro_lost_seconds, runner.jobs(self._queue)
        held_for = timedelta(days=1, seconds=self._ticket.order.longest_seconds)
        at_once = redis.pipeline()
        at_once.set(self._holder_key, runner.name, ex=held_for)
        at_once.set(runner.wanted(self._ticket.token), Progress().model_dump_json(), ex=lost_seconds)
        at_once.lpush(jobs, self._handover)
        at_once.expire(jobs, lost_seconds)
        at_once.execute()
        self._leave_the_line(redis)

    def _take_back(self, redis: Redis, holder: RunnerKeys) -> None:
        at_once = redis.pipeline()
        at_once.delete(self._holder_key, holder.wanted(self._ticket.token))
        at_once.lrem(holder.jobs(self._queue), 0, self._handover)
        at_once.execute(raise_on_error=False)  # the runner may have put anything in the list's place

    @contextmanager
    def _reaching(self) -> Iterator[Redis]:
        if not self._config.redis_url:
            raise FailedError(NO_REDIS)
        try:
            yield _client(self._config.redis_url.get_secret_value())
        except RedisError as error:
            raise OutOfReachError(str(error)) from error
