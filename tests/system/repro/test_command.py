"""`knownfix repro` with the real NumPy, a time limit that runs out, and the package index."""

import json
import subprocess
import sys

import pytest

from tests.support import programs
from tests.support.deployment import KNOWNFIX
from tests.worker.repro.toy import report, run_repro

pytestmark = pytest.mark.usefixtures("sandbox")


def test_the_command_prints_a_line_for_each_report(tmp_path):
    issues = [
        report(
            "import numpy as np\nnp.ones(2).reshape(3)\n",
            "ValueError: cannot reshape array of size 2 into shape (3,)",
        ),
        "It fails, and I have no script.",
        report("import time\nprint('waiting')\ntime.sleep(50)\n"),
    ]
    done = run_repro(tmp_path, issues, "--json", "--timeout", "10")
    first, second, third = map(json.loads, done.stdout.splitlines())
    assert (first["verdict"], sorted(first["versions"])) == ("reproduced", ["numpy", "python"])
    assert (second["verdict"], second["output"]) == ("no_script", "")
    assert (third["verdict"], third["output"].strip()) == ("timed_out", "waiting")


def test_a_bisection_of_numpy_finds_where_float_went_away(sandbox, tmp_path):
    if sys.version_info >= (3, 13):
        pytest.skip("NumPy 1 has no wheel for this Python")
    error = "AttributeError: `np.float_` was removed in the NumPy 2.0 release. Use `np.float64` instead."
    (tmp_path / "report.md").write_text(report("import numpy as np\nprint(np.float_(1))\n", error, ""))
    options = ["--package", "numpy", "--bisect", "--release", "1.26.2", "--release", "2.1.0", "--json"]
    done = subprocess.run(
        [KNOWNFIX, "repro", tmp_path / "report.md", *options], capture_output=True, text=True
    )
    if "could not be listed" in done.stderr:
        programs.missing(f"uv reaches no package index: {done.stderr}")
    assert json.loads(done.stdout)["change"] == {"before": "1.26.4", "after": "2.0.0", "broke": True}
