import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import programs
from tests.support.deployment import Deployment
from tests.support.reports import CUDNN, HISTORY, traceback


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["inspect", "missing.md"], {}, "missing.md: No such file"),
        (["forget", "example/unknown"], {}, "nothing is stored for example/unknown"),
        (["worker"], {}, "set REDIS_URL"),
        (["migrate"], {"PORT": "eighty"}, "PORT: "),
        (["migrate"], {"KNOWNFIX_ADMIN_TOKEN": "short"}, "KNOWNFIX_ADMIN_TOKEN: it needs at least 16"),
        (["migrate"], {"DATABASE_URL": "mysql://bot:hunter2@db/x"}, "DATABASE_URL: expected a URL"),
        (
            ["migrate"],
            {"DATABASE_URL": "postgres://bot:a@hunter2@127.0.0.1:x/x"},
            "DATABASE_URL: percent-encode",
        ),
        (["migrate"], {"REDIS_URL": "redis://:hunter2/x@127.0.0.1/0"}, "REDIS_URL: percent-encode"),
        (["backup", "copy"], {}, "there is no database in"),
        (["migrate"], {"KNOWNFIX_HOME": "/dev/null/home"}, "/dev/null/home: Not a directory"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(tmp_path, arguments, settings, cause):
    done = Deployment(tmp_path, settings).run(*arguments, check=False)
    assert done.returncode == 1 and cause in done.stderr
    assert len(done.stderr.splitlines()) == 1 and "hunter2" not in done.stderr


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "knownfix.db").write_text("Not a database. " * 100)
    done = Deployment(tmp_path, {"KNOWNFIX_HOME": str(tmp_path)}).run("migrate", check=False)
    assert done.stderr == "knownfix: the database cannot be used: file is not a database\n"


def test_a_taken_port_is_named(tmp_path):
    deployment = Deployment(tmp_path, {})
    with socket.create_server(("127.0.0.1", deployment.port)):
        assert f"port {deployment.port}" in deployment.run("serve", check=False).stderr


def test_ctrl_c_stops_the_service_cleanly(tmp_path):
    with Deployment(tmp_path, {}) as deployment:
        deployment.start_all()
        web = deployment.processes["web"]
        os.killpg(web.pid, signal.SIGINT)
        assert web.wait(60) == 0 and "ERROR" not in deployment.logs()


def test_the_webhook_starts_without_the_learning_libraries():
    check = "import sys, bot.web.app; print(*{'scipy', 'sklearn', 'torch'} & set(sys.modules), end='')"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, check=True).stdout == b""


@pytest.mark.parametrize(
    ("module", "library"), [("worker.repro.comment", "sqlalchemy"), ("bot.web.sign_in", "celery")]
)
def test_repro_and_sign_in_start_without_what_only_the_service_needs(module, library):
    check = f"import sys, {module}; sys.exit({library!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def answer_from_history(deployment):
    report = deployment.folder / "report.md"
    report.write_text("# cuDNN refuses\n" + traceback(CUDNN, "nhwc/batch_norm.py", "forward"))
    return json.loads(deployment.run("triage", report, "--repo", "example/project", "--json").stdout)[
        "comment"
    ]


def test_a_backup_is_a_home_to_start_from(tmp_path):
    original = Deployment(tmp_path, {})
    original.import_history("example/project", HISTORY)
    original.run("sign-in")
    original.run("backup", tmp_path / "backup")
    assert "File exists" in original.run("backup", tmp_path / "backup", check=False).stderr
    assert (tmp_path / "backup/admin-token").read_text() == (tmp_path / "home/admin-token").read_text()
    assert "V100" in answer_from_history(Deployment(tmp_path, {"KNOWNFIX_HOME": str(tmp_path / "backup")}))


def test_a_postgresql_dump_holds_everything(tmp_path, postgres):
    first, second = postgres.new_database(), postgres.new_database()
    Deployment(tmp_path, {"DATABASE_URL": first}).import_history("example/project", HISTORY)
    dump, restore = (
        programs.require(name, Path(postgres.pg_ctl).parent) for name in ("pg_dump", "pg_restore")
    )
    subprocess.run([dump, "--format=custom", "--file", tmp_path / "dump", first], check=True)
    subprocess.run([restore, "--no-owner", "--dbname", second, tmp_path / "dump"], check=True)
    assert "V100" in answer_from_history(Deployment(tmp_path, {"DATABASE_URL": second}))
