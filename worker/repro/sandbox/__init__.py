"""Running a stranger's script under bubblewrap. There is no other way to run one."""

import os
import platform
import random
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

from worker.repro.config import RunnerConfig, load_runner_config
from worker.repro.gpus import Gpu
from worker.repro.messages import Script
from worker.repro.sandbox import view
from worker.repro.sandbox.syscalls import MACHINES, seccomp_filter
from worker.repro.sandbox.watching import Outcome, watch

__all__ = ["Outcome", "SandboxError", "run_sandboxed", "sandbox_problem"]

THREADS_PER_PROCESS = 16
# No account has these. Each run draws its own, so that runs share no allowance of threads.
_SPARE_IDS = range(61_184, 65_520)
_INSTALL = "install bubblewrap 0.8 or later, for example with `apt-get install bubblewrap`"
_ALLOW_NAMESPACES = (
    "allow it to create namespaces (Ubuntu needs an AppArmor profile for bwrap, and a container"
    " needs to be privileged)"
)


class SandboxError(RuntimeError):
    """Says why there is no sandbox, and how to mend that."""


def sandbox_problem(config: RunnerConfig | None = None) -> str | None:
    """None if the sandbox works on this host; otherwise the cause, and how to mend it."""
    config = config or load_runner_config()
    try:
        outcome = run_sandboxed(Script(text="pass"), config.python, config, timeout=60)
    except SandboxError as error:
        return str(error)
    if outcome.status == 0:
        return None
    said = outcome.output.strip().rpartition("\n")[2][:120] or f"over the limit on {outcome.exceeded}"
    if "Unknown option" in said:
        return f"bubblewrap is too old: {_INSTALL}."
    mend = _ALLOW_NAMESPACES if said.startswith("bwrap") else "check the interpreter and the runner's limits"
    return f"The sandbox does not start ({said}): {mend}."


def run_sandboxed(
    script: Script,
    python: Path,
    config: RunnerConfig,
    timeout: float,
    gpu: Gpu | None = None,
    sought: str = "",
) -> Outcome:
    """What matches the pattern `sought` is kept of the output, however long that is."""
    if platform.system() != "Linux" or platform.machine() not in MACHINES:
        raise SandboxError("The sandbox needs Linux on x86-64 or 64-bit Arm: use such a host.")
    if not (bubblewrap := shutil.which("bwrap")):
        raise SandboxError(f"There is no sandbox: {_INSTALL}.")
    python = python.absolute()
    try:
        mounts = list(view.mounts(config, python, gpu))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise SandboxError(f"{python} is no working Python: name another.") from error
    user = random.choice(_SPARE_IDS)
    isolation, becoming_user = _as_user(user)
    is_python = script.language == "python"
    path = "/repro/script.py" if is_python else "/repro/script.sh"
    files = {
        path: script.text,
        "/etc/passwd": f"repro:x:{user}:{user}::{view.SCRATCH}:/bin/bash\n",
        "/etc/group": f"repro:x:{user}:\n",
        "/etc/hosts": "127.0.0.1 localhost sandbox\n",
    }
    with ExitStack() as stack:
        descriptors: list[int] = []

        def handed_over(content: bytes) -> str:
            file = stack.enter_context(tempfile.TemporaryFile())
            file.write(content)
            file.seek(0)
            descriptors.append(file.fileno())
            return str(file.fileno())

        command = [bubblewrap, *isolation, "--seccomp", handed_over(seccomp_filter()), *mounts]
        for name, text in files.items():
            command += ["--perms", "0444", "--file", handed_over(text.encode(errors="replace")), name]
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", view.SCRATCH]
        for name, value in view.variables(python, gpu).items():
            command += ["--setenv", name, value]
        command += ["--", *becoming_user]
        command += ["prlimit", f"--nproc={config.processes * THREADS_PER_PROCESS}", "--core=0", "--"]
        # If memory runs out between two looks, the kernel picks the script and not the runner.
        command += ["choom", "-n", "1000", "--"]
        command += [str(python), path] if is_python else ["bash", "-e", path]
        # bubblewrap's own environment can be read from inside, so it gets none.
        sandbox = subprocess.Popen(
            command,
            env={},
            pass_fds=descriptors,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        return watch(stack.enter_context(sandbox), config, timeout, sought)


def _as_user(user: int) -> tuple[list[str], list[str]]:
    """bubblewrap's options, and the start of the command."""
    options = ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    options += ["--hostname", "sandbox", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    if os.geteuid() != 0:
        return [*options, "--unshare-user", "--uid", str(user), "--gid", str(user)], []
    # In a user namespace made by root, any user is still root to the host's files and limits.
    options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    return options, [
        "setpriv",
        f"--reuid={user}",
        f"--regid={user}",
        "--clear-groups",
        "--inh-caps=-all",
        "--",
    ]
