"""The package as pip installs it, run from another folder."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.support import programs
from tests.support.deployment import ROOT, Deployment
from tests.system.test_first_reports import check_first_reports

PACKAGES = ("bot", "classifier", "knowledge", "worker")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = [programs.require("git"), "-c", "user.name=test", "-c", "user.email=test@example.test"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        subprocess.run(git + step, cwd=folder, check=True, capture_output=True)
    return folder


def test_the_wheel_holds_every_file(source, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source], check=True
    )
    (wheel,) = tmp_path.glob("*.whl")
    files = {path for name in PACKAGES for path in (source / name).rglob("*") if path.is_file()}
    assert {path.relative_to(source).as_posix() for path in files} <= set(zipfile.ZipFile(wheel).namelist())


def test_installed_from_a_git_url_it_answers(source, github, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    install = ["--python", python, "install", "-q", "--no-deps", f"git+{source.as_uri()}"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    # The libraries, gigabytes of them, are borrowed. A path file does not bring our editable install along.
    (site_packages,) = (tmp_path / "venv" / "lib").glob("*/site-packages")
    (site_packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    found = subprocess.check_output(
        [python, "-c", "import bot; print(bot.__file__)"], cwd=tmp_path, text=True
    )
    assert found.startswith(str(site_packages))
    with Deployment(tmp_path, github.environment(), str(python.with_name("knownfix"))) as deployment:
        check_first_reports(deployment, github)
