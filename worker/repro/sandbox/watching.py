"""Watching a sandbox until it ends, or ending it. No resource limit can bound a CUDA program's memory."""

import os
import select
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO, Literal

import psutil

from worker.repro.config import RunnerConfig
from worker.repro.logs import read_log

LOOK_SECONDS = 0.05
DYING_SECONDS = 30
Limit = Literal["time", "memory", "processes", "output"]


@dataclass(frozen=True, slots=True)
class Outcome:
    status: int  # as in a shell: 128 and the signal's number for a crash
    output: str  # of a long one, the passages that tell how it failed
    exceeded: Limit | None = None


def watch(sandbox: subprocess.Popen[bytes], config: RunnerConfig, timeout: float, sought: str) -> Outcome:
    # On disk, since only the whole log shows which parts matter. The limit on output bounds it.
    with tempfile.TemporaryFile() as log:
        exceeded = _see_out(sandbox, config, timeout, log)
        return Outcome(sandbox.returncode, read_log(log, sought), exceeded)


def _see_out(
    sandbox: subprocess.Popen[bytes], config: RunnerConfig, timeout: float, log: BinaryIO
) -> Limit | None:
    assert sandbox.stdout
    pipe, root = sandbox.stdout.fileno(), psutil.Process(sandbox.pid)
    written = 0
    tree: list[psutil.Process] = []
    exceeded: Limit | None = None
    next_look = time.monotonic() + LOOK_SECONDS
    deadline = time.monotonic() + timeout
    try:
        while not exceeded:
            if select.select([pipe], [], [], LOOK_SECONDS)[0]:
                # bubblewrap holds the pipe open itself, so its end is the sandbox's end.
                if not (chunk := os.read(pipe, 1 << 16)):
                    sandbox.wait()
                    break
                written += log.write(chunk)
            if written > config.output:
                exceeded = "output"
            elif time.monotonic() > deadline:
                exceeded = "time"
            elif time.monotonic() > next_look:
                tree = root.children(recursive=True)
                exceeded = _hogged(tree, config)
                next_look = time.monotonic() + LOOK_SECONDS
    finally:
        # The namespace's first process dies with bubblewrap, and the kernel then kills all the others.
        sandbox.kill()
        sandbox.wait()
        _wait_until_dead(tree[:1])
    return exceeded


def _hogged(tree: list[psutil.Process], config: RunnerConfig) -> Limit | None:
    if len(tree) > config.processes:
        return "processes"
    # The quick sum counts a shared page once for each process; the slow one divides it among them.
    if all(sum(_memory(process, exact) for process in tree) > config.memory for exact in (False, True)):
        return "memory"
    return None


def _memory(process: psutil.Process, exact: bool) -> int:
    try:
        if exact:
            with suppress(psutil.AccessDenied):
                return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    except psutil.NoSuchProcess:
        return 0


def _wait_until_dead(processes: list[psutil.Process]) -> None:
    """The next job must find the GPU free."""
    deadline = time.monotonic() + DYING_SECONDS
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)
