"""The real sandbox, started by root and by an ordinary user, since it is built differently for each."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

from tests.support import programs
from worker.repro.host import RunnerConfig
from worker.repro.sandbox import Outcome, sandbox_problem

NOBODY = 65534


@pytest.fixture(params=["root", "ordinary user"])
def run(request, sandbox):
    user, python = os.geteuid(), sys.executable
    if request.param == "root" and user != 0:
        pytest.skip("only root can start the sandbox as root")
    if request.param != "root" and user == 0:
        # Root's own interpreter may lie where nobody else can read it.
        user, python = NOBODY, programs.require("python3", "/usr/bin")

    def run(script, timeout=60, **settings):
        asked = {"script": dedent(script), "timeout": timeout, "user": user}
        answer = subprocess.run(
            [sys.executable, str(Path(__file__).with_name("as_user.py"))],
            input=json.dumps(asked | {"settings": {"python": python, **settings}}),
            capture_output=True,
            text=True,
        )
        assert answer.returncode == 0, answer.stderr
        return Outcome(**json.loads(answer.stdout))

    return run


@pytest.fixture
def public_folder():
    """Open to every user, so that only the sandbox can hide it."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


def errors_of(run, *statements, **settings):
    """The name of the error number that each statement ends in, or `fine`."""
    script = f"""
        import errno, os, socket
        for statement in {statements!r}:
            try:
                exec(statement)
                print("fine")
            except OSError as error:
                print(errno.errorcode[error.errno])
    """
    return run(script, **settings).output.split()


def test_the_hosts_files_are_not_there(run, public_folder):
    (public_folder / "secret").write_text("the App's key")
    paths = (public_folder / "secret", __file__, Path(sys.prefix).parent / "pyproject.toml")
    assert errors_of(run, *(f"open({str(path)!r})" for path in paths)) == ["ENOENT"] * 3


def test_a_link_to_the_interpreter_does_not_show_its_neighbours(run, public_folder):
    programs_folder = public_folder / "bin"
    programs_folder.mkdir()
    (programs_folder / "deploy.sh").write_text("TOKEN=the user's")
    (programs_folder / "python").symlink_to(programs.require("python3", "/usr/bin"))
    opening = f"open({str(programs_folder / 'deploy.sh')!r})"
    assert errors_of(run, opening, python=str(programs_folder / "python")) == ["ENOENT"]


def test_the_systems_python_has_the_packages_that_pip_gave_it(run):
    python, script = programs.require("python3", "/usr/bin"), "import sys; print(sys.path[1:])"
    outside = subprocess.run([python, "-Esc", script], capture_output=True, text=True)
    assert run(script, python=python).output == outside.stdout


def test_the_hosts_settings_and_processes_are_not_there(run, monkeypatch):
    monkeypatch.setenv("GITHUB_PRIVATE_KEY", "planted-by-the-test")
    outcome = run("""
        import glob, os
        print(dict(os.environ))
        assert not open("/proc/cmdline").read()
        for path in glob.glob("/proc/[0-9]*/environ"):
            if os.access(path, os.R_OK):
                print(os.popen(f"cat {path}").read())
        print("processes:", len(glob.glob("/proc/[0-9]*")))
    """)
    assert "planted-by-the-test" not in outcome.output
    assert "'HOME': '/tmp'" in outcome.output
    assert int(outcome.output.rpartition("processes:")[2]) < 6


def test_a_port_on_the_hosts_loopback_is_out_of_reach(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connecting = f"socket.create_connection({server.getsockname()}, 5)"
        # torch.distributed needs a loopback of its own.
        own = "s = socket.create_server(('localhost', 0)); socket.create_connection(s.getsockname())"
        assert errors_of(run, connecting, own) == ["ECONNREFUSED", "fine"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_user_has_no_privileges(run):
    outcome = run("""
        import getpass, os
        print(getpass.getuser(), 0 in (*os.getresuid(), *os.getresgid(), *os.getgroups()))
        print(open("/proc/self/status").read())
    """)
    assert outcome.output.startswith("repro False")
    for line in ("CapPrm:\t" + "0" * 16, "CapAmb:\t" + "0" * 16, "NoNewPrivs:\t1", "Seccomp:\t2"):
        assert line in outcome.output


def test_only_the_bounded_scratch_folders_can_be_written(run):
    outside = [f"open({path}, 'w')" for path in ("'/new'", "'/dev/new'", "os.__file__ + '.new'", "__file__")]
    inside = [
        f"f = open('{folder}/file', 'wb'); f.write(bytes({size})); f.close()"
        for folder in (".", "/dev/shm")
        for size in (1000, 2_000_000)
    ]
    found = errors_of(run, *outside, *inside, scratch="1MB")
    assert set(found[:4]) <= {"EROFS", "EACCES"}
    assert found[4:] == ["fine", "ENOSPC", "fine", "ENOSPC"]


def test_calls_that_would_escape_the_limits_are_absent(run):
    namespace = (
        "import subprocess\nif subprocess.call(['unshare', '-U', 'true'], stderr=-3): os.stat('/none')"
    )
    found = errors_of(run, "os.memfd_create('x')", "socket.socket(socket.AF_VSOCK)", namespace)
    assert found == ["ENOSYS", "ENOSYS", "ENOENT"]


def test_clone_makes_no_user_namespace_either(run):
    outcome = run("""
        import ctypes, errno, platform, signal
        clone = {"x86_64": 56, "aarch64": 220}[platform.machine()]
        result = ctypes.CDLL(None, use_errno=True).syscall(clone, 0x10000000 | signal.SIGCHLD, 0, 0, 0, 0)
        print(result, errno.errorcode.get(ctypes.get_errno()))
    """)
    assert outcome.output == "-1 ENOSYS\n"


def test_the_model_cache_is_read_only_and_without_its_token(run, public_folder):
    (public_folder / "hub").mkdir()
    (public_folder / "hub").chmod(0o777)
    (public_folder / "hub/weights").write_text("1 2 3")
    (public_folder / "token").write_text("the account's")
    cached = "os.environ['HF_HUB_CACHE']"
    opening = (f"open({cached} + '/weights')", f"open({cached} + '/token')", f"open({cached} + '/new', 'w')")
    assert errors_of(run, *opening, models=str(public_folder)) == ["fine", "ENOENT", "EROFS"]


def test_threads_and_process_pools_work(run):
    outcome = run("""
        import concurrent.futures as futures
        for pool in (futures.ThreadPoolExecutor(2), futures.ProcessPoolExecutor(2)):
            with pool:
                print(sum(pool.map(abs, [-1, -2])))
    """)
    assert outcome == Outcome(0, "3\n3\n")


@pytest.mark.parametrize(
    "taking",
    [
        "hoard = b'x' * 300_000_000",
        "hoard = mmap.mmap(-1, 300_000_000); [hoard.write(b'x' * 1_000_000) for _ in range(300)]",
        "os.fork(); os.fork(); hoard = b'x' * 60_000_000",
    ],
    ids=["private", "shared", "spread over processes"],
)
def test_a_memory_hog_is_stopped(run, taking):
    assert run(f"import mmap, os, time; {taking}; time.sleep(50)", memory="150MB").exceeded == "memory"


def test_reserved_addresses_and_pages_shared_by_a_fork_are_no_hoard(run):
    script = """
        import mmap, os, time
        reserved = mmap.mmap(-1, 64 << 30, flags=mmap.MAP_PRIVATE, prot=0)
        data = b"x" * 60_000_000
        os.fork(), os.fork()
        time.sleep(0.5)
    """
    assert run(script, memory="200MB") == Outcome(0, "")


def test_a_process_hog_is_stopped(run):
    script = "import subprocess; [subprocess.Popen(['sleep', '50']) for _ in range(40)][0].wait()"
    assert run(script, processes=16).exceeded == "processes"


def test_a_thread_hog_is_stopped(run):
    script = """
        import threading, time
        for _ in range(300):
            threading.Thread(target=time.sleep, args=(50,), daemon=True).start()
    """
    assert "can't start new thread" in run(script, processes=8).output


def test_an_output_hog_is_stopped(run):
    outcome = run("for _ in range(50_000): print('x' * 1000)", output="1MB")
    assert outcome.exceeded == "output"
    assert len(outcome.output) < 300_000


@pytest.mark.parametrize("ending", ["pass", "os.close(1); os.close(2); time.sleep(50)"])
def test_the_whole_tree_dies_at_the_end(run, ending):
    name = f"left-{uuid.uuid4().hex}"
    script = f"""
        import os, subprocess, time
        subprocess.Popen(["{name}", "50"], executable="sleep", start_new_session=True, stdout=-3, stderr=-3)
        time.sleep(0.3)
        print("started")
        {ending}
    """
    outcome = run(script, timeout=30 if ending == "pass" else 5)
    assert (outcome.output, outcome.exceeded) == ("started\n", None if ending == "pass" else "time")
    assert not [p for p in psutil.process_iter(["cmdline"]) if name in (p.info["cmdline"] or ())]


def test_a_missing_or_failing_sandbox_says_how_to_mend_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt-get install bubblewrap" in sandbox_problem(RunnerConfig())
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions to create namespace'; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    assert "allow it to create namespaces" in sandbox_problem(RunnerConfig())
