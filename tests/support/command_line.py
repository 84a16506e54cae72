"""The `knownfix` command inside the test's process, where torch and the model are loaded already."""

import os
import sys
from io import BytesIO, TextIOWrapper
from subprocess import CompletedProcess
from unittest.mock import patch

import pytest

from bot.cli.main import main


def run_knownfix(*arguments, stdin="", **variables):
    """What `subprocess.run` would return, with these environment variables added."""
    argv = ["knownfix", *map(str, arguments)]
    given, out, err = (TextIOWrapper(BytesIO(text.encode()), "utf-8") for text in (stdin, "", ""))
    with (
        patch.dict(os.environ, {name: str(value) for name, value in variables.items()}),
        patch.multiple(sys, argv=argv, stdin=given, stdout=out, stderr=err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    status = ended.value.code or 0
    if isinstance(status, str):  # as the interpreter treats it
        print(status, file=err)
        status = 1
    out.seek(0)
    err.seek(0)
    return CompletedProcess(argv, status, out.read(), err.read())
