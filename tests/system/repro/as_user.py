"""Runs one script in the sandbox for a test, as the user whom the test names."""

import json
import os
import sys
from dataclasses import asdict

from worker.repro.host import RunnerConfig
from worker.repro.messages import Script
from worker.repro.sandbox import run_sandboxed

asked = json.load(sys.stdin)
config = RunnerConfig(**asked["settings"])
if asked["user"] != os.geteuid():
    os.setgroups([])
    os.setgid(asked["user"])
    os.setuid(asked["user"])
print(
    json.dumps(asdict(run_sandboxed(Script(text=asked["script"]), config.python, config, asked["timeout"])))
)
