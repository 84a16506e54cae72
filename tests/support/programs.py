"""The outside programs that tests start for themselves."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import pytest
import redis


def require(program, *folders):
    """The program's path. Without it the test is skipped, or fails where CI has promised the program."""
    path = shutil.which(program, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not path:
        missing(f"{program} is not installed")
    return path


def missing(reason):
    (pytest.fail if os.environ.get("KNOWNFIX_TEST_EVERYTHING") else pytest.skip)(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(check, seconds=120, ignoring=()):
    """The first true value that `check` returns."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := check():
                return result
        except ignoring:
            pass
        time.sleep(0.05)
    raise AssertionError(f"still waiting after {seconds} s for {check}")


class _Server:
    def __enter__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="knownfix-test-"))
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(_Server):
    def prepare(self):
        self.program = require("redis-server")
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen([self.program, *options], cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_for(self.client.ping, ignoring=redis.ConnectionError)

    def stop(self):
        self.client.close()
        self.process.kill()
        self.process.wait()


class Postgres(_Server):
    def prepare(self):
        self.pg_ctl = require("pg_ctl", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        self._control("init", "-o", "--auth=trust --username=knownfix --encoding=UTF8 --no-locale --no-sync")

    def _control(self, *arguments):
        command = [self.pg_ctl, "--silent", "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._control("start", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {self.port} -k {self.folder}")

    def stop(self):
        self._control("stop", "-m", "immediate")

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        server = f"postgres://knownfix@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"
