"""Running a stranger's script under bubblewrap. There is no other way to run one."""

import errno
import os
import platform
import random
import select
import shutil
import socket
import struct
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

import psutil

from worker.repro.host import Gpu, RunnerConfig, driver_folders, load_runner_config
from worker.repro.logs import read_log
from worker.repro.messages import Script

THREADS_PER_PROCESS = 16
# No account has these. Each run draws its own, so that runs share no allowance of threads.
_SPARE_IDS = range(61_184, 65_520)
_INSTALL = "install bubblewrap 0.8 or later, for example with `apt-get install bubblewrap`"
_ALLOW_NAMESPACES = (
    "allow it to create namespaces (Ubuntu needs an AppArmor profile for bwrap, and a container"
    " needs to be privileged)"
)

SCRATCH = "/tmp"
MODELS = "/models"
# Not all of /usr: applications and their settings live in /usr/src, /usr/share and /usr/local too.
# Compilers and headers are here because Triton and torch.compile build code as they run.
_SYSTEM = (
    *("/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include"),
    *("/usr/share/zoneinfo", "/usr/local/cuda", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/sys/devices/system/cpu", "/sys/devices/system/node"),
)
_ROOT_LINKS = ("/bin", "/sbin", "/lib", "/lib64")
# A virtual environment's top folder may hold an index's password, or be somebody's project.
_OF_AN_INTERPRETER = ("bin", "lib", "lib64", "include", "pyvenv.cfg")

LOOK_SECONDS = 0.05
DYING_SECONDS = 30
Limit = Literal["time", "memory", "processes", "output"]

# Machine: its audit number, and its column in the tables below.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
# These answer "not implemented", which libraries take for an old kernel.
_ABSENT = {
    # Memory that belongs to no process, and so escapes the count.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
    # A new user namespace could mount scratch space of its own. A filter cannot read clone3's flags.
    "unshare": (272, 97),
    "clone3": (435, 435),
    # The host's keyrings, and parts of the kernel that no reproducer needs.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "io_uring_setup": (425, 425),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_CLONE, _SOCKET = (56, 220), (41, 198)
_CLONE_NEWUSER, _FIRST_X32_CALL = 0x10000000, 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.ENOSYS


class SandboxError(RuntimeError):
    """Says why there is no sandbox, and how to mend that."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: int  # as in a shell: 128 and the signal's number for a crash
    output: str  # of a long one, the passages that tell how it failed
    exceeded: Limit | None = None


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
    """Run a script within the limits. What matches `sought` is kept of the output, however long that is."""
    if platform.system() != "Linux" or platform.machine() not in _MACHINES:
        raise SandboxError("The sandbox needs Linux on x86-64 or 64-bit Arm: use such a host.")
    if not (bubblewrap := shutil.which("bwrap")):
        raise SandboxError(f"There is no sandbox: {_INSTALL}.")
    python = python.absolute()
    try:
        mounts = list(_mounts(config, python, gpu))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise SandboxError(f"{python} is no working Python: name another.") from error
    user = random.choice(_SPARE_IDS)
    isolation, becoming_user = _as_user(user)
    is_python = script.language == "python"
    path = "/repro/script.py" if is_python else "/repro/script.sh"
    files = {
        path: script.text,
        "/etc/passwd": f"repro:x:{user}:{user}::{SCRATCH}:/bin/bash\n",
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

        command = [bubblewrap, *isolation, "--seccomp", handed_over(_seccomp_filter()), *mounts]
        for name, text in files.items():
            command += ["--perms", "0444", "--file", handed_over(text.encode(errors="replace")), name]
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", SCRATCH]
        for name, value in _variables(python, gpu).items():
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
        return _watch(stack.enter_context(sandbox), config, timeout, sought)


def _as_user(user: int) -> tuple[list[str], list[str]]:
    """bubblewrap's options, and the start of the command."""
    options = ["--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    options += ["--hostname", "sandbox", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    if os.geteuid() != 0:
        return [*options, "--unshare-user", "--uid", str(user), "--gid", str(user)], []
    # In a user namespace made by root, any user is still root to the host's files and limits.
    options += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    identity = (f"--reuid={user}", f"--regid={user}", "--clear-groups")
    return options, ["setpriv", *identity, "--inh-caps=-all", "--"]


def _mounts(config: RunnerConfig, python: Path, gpu: Gpu | None) -> Iterator[str]:
    """What a script sees of the host, as bubblewrap's arguments."""
    yield from ("--proc", "/proc", "--dev", "/dev")
    # Some hosts get their settings as the kernel's arguments.
    yield from ("--dev-bind", "/dev/null", "/proc/cmdline")
    for folder in (SCRATCH, "/dev/shm"):
        yield from ("--perms", "1777", "--size", str(int(config.scratch)), "--tmpfs", folder)
    for link in map(Path, _ROOT_LINKS):
        yield from ("--symlink", str(link.readlink()), str(link)) if link.is_symlink() else _read_only(link)
    parts, links = _interpreter(python)
    for link in links:
        yield from ("--dir", str(link.parent), "--symlink", str(link.readlink()), str(link))
    for path in dict.fromkeys((*map(Path, _SYSTEM), *parts, *(driver_folders() if gpu else ()))):
        if str(path) not in _ROOT_LINKS:
            yield from _read_only(path)
    if config.models:
        # Hugging Face keeps the account's token beside `hub`.
        hub = config.models / "hub"
        yield from _read_only(hub if hub.is_dir() else config.models, Path(MODELS))
    for device in gpu.devices if gpu else ():
        yield from ("--dev-bind-try", str(device), str(device))


def _variables(python: Path, gpu: Gpu | None) -> dict[str, str]:
    """The script's environment, of which nothing comes from the host."""
    always = {
        "PATH": f"{python.parent}:/usr/local/cuda/bin:/usr/bin:/bin:/usr/sbin:/sbin",
        "HOME": SCRATCH,
        "LANG": "C.UTF-8",
        "PYTHONUNBUFFERED": "1",
        "HF_HUB_CACHE": MODELS,
        "HF_HUB_OFFLINE": "1",
    }
    return always | ({"LD_LIBRARY_PATH": ":".join(map(str, driver_folders()))} if gpu else {})


def _read_only(path: Path, place: Path | None = None) -> Iterator[str]:
    if os.access(path, os.F_OK):
        place = place or path
        # Left to itself, bubblewrap may make the folders above it for their owner alone.
        yield from ("--dir", str(place.parent), "--ro-bind", str(path.absolute()), str(place))


def _interpreter(python: Path) -> tuple[list[Path], list[Path]]:
    """The paths that it needs, and the links to it that stand among other people's files."""
    # -S, so that nothing which was installed runs out here.
    asking = "import site, sys; print(sys.base_prefix, *site.getsitepackages(), sep='\\n')"
    answer = subprocess.run([python, "-I", "-S", "-c", asking], capture_output=True, text=True, check=True)
    base, *packages = map(Path, answer.stdout.splitlines())
    prefixes, links = [base], []
    if _is_virtual(python.parent.parent):
        packages = []
    while True:
        prefix = python.parent.parent
        if _is_virtual(prefix) or any(prefix.glob("lib*/python3*/os.py")):
            prefixes.append(prefix)
        elif python.is_symlink() and str(python.parent) not in _SYSTEM:
            links.append(python)
        if not python.is_symlink():
            return [*(prefix / part for prefix in prefixes for part in _OF_AN_INTERPRETER), *packages], links
        python = Path(os.path.normpath(python.parent / python.readlink()))


def _is_virtual(prefix: Path) -> bool:
    return (prefix / "pyvenv.cfg").exists()


def _watch(sandbox: subprocess.Popen[bytes], config: RunnerConfig, timeout: float, sought: str) -> Outcome:
    """Until it ends, or must be ended: no resource limit can bound a CUDA program's memory."""
    # On disk, since only the whole log shows which parts matter. The limit on output bounds it.
    with tempfile.TemporaryFile() as log:
        exceeded = _wait_within_limits(sandbox, config, timeout, log)
        return Outcome(sandbox.returncode, read_log(log, sought), exceeded)


def _wait_within_limits(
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
                exceeded = _exceeded_limit(tree, config)
                next_look = time.monotonic() + LOOK_SECONDS
    finally:
        # The namespace's first process dies with bubblewrap, and the kernel then kills all the others.
        sandbox.kill()
        sandbox.wait()
        _wait_until_dead(tree[:1])
    return exceeded


def _exceeded_limit(tree: list[psutil.Process], config: RunnerConfig) -> Limit | None:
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


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _refuse_if(test: int, value: int) -> bytes:
    return _step(test, value, skip_if_false=1) + _step(_RETURN, _REFUSE)


def _refuse_with_argument(call: int, test: int, value: int) -> bytes:
    judged = _step(_LOAD, _FIRST_ARGUMENT) + _refuse_if(test, value) + _step(_RETURN, _ALLOW)
    return _step(_IF_EQUAL, call, skip_if_false=4) + judged


def _seccomp_filter() -> bytes:
    """Refuses the system calls that lead round the namespaces or the memory limit."""
    architecture, column = _MACHINES[platform.machine()]
    return b"".join(
        (
            _step(_LOAD, _ARCHITECTURE),
            _step(_IF_EQUAL, architecture, skip_if_true=1),
            _step(_RETURN, _REFUSE),
            _step(_LOAD, _NUMBER),
            _refuse_if(_IF_AT_LEAST, _FIRST_X32_CALL),
            *(_refuse_if(_IF_EQUAL, numbers[column]) for numbers in _ABSENT.values()),
            _refuse_with_argument(_CLONE[column], _IF_ANY_BIT, _CLONE_NEWUSER),
            # A virtual machine's line to its host belongs to no network namespace.
            _refuse_with_argument(_SOCKET[column], _IF_EQUAL, socket.AF_VSOCK),
            _step(_RETURN, _ALLOW),
        )
    )
