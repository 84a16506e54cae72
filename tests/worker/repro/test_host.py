import os
import subprocess
import sys

import pytest

from classifier.issue import Issue
from classifier.report import read_report
from tests.support.deployment import KNOWNFIX
from worker.repro.executor import execute
from worker.repro.host import RunnerConfig, find_gpus
from worker.repro.messages import Order, Progress, Script
from worker.repro.orders import make_order, needs_gpu

FLOAT64_INPUT = """
```python
import numpy as np
import torch

layer = torch.nn.Conv2d(3, 4, 3).cuda()
layer(torch.from_numpy(np.ones((1, 3, 8, 8))).cuda())
```

```
Traceback (most recent call last):
  File "train.py", line 5, in <module>
RuntimeError: Input type (double) and bias type (float) should be the same
```
"""


@pytest.fixture
def gpu():
    if not (gpus := find_gpus()):
        pytest.skip("there is no NVIDIA GPU")
    if subprocess.run([sys.executable, "-c", "import torch; assert torch.version.cuda"]).returncode:
        pytest.skip("this torch was built without CUDA")
    return gpus[0]


def run(gpu, kind):
    report = read_report(Issue("Conv2d fails on data from NumPy", FLOAT64_INPUT))
    script = Script(text=report.script)
    assert needs_gpu(script, report)
    *_, result = execute(make_order(script, report, timeout=300, gpu=kind), RunnerConfig(), gpu)
    return result.runs[0]


def test_the_float64_input_error_is_raised_on_cuda_inside_the_sandbox(gpu, sandbox):
    result = run(gpu, "any")
    assert result.verdict == "reproduced", result.output
    assert (result.gpu, result.driver) == (gpu.name, gpu.driver)
    assert "torch" in result.versions


def test_the_gpu_is_there_only_when_asked_for(gpu, sandbox):
    result = run(gpu, None)
    assert (result.verdict, result.gpu) == ("could_not_run", None), result.output
    assert "GPU" in result.reason


def pretend_gpus(folder, monkeypatch, *names):
    """Puts a stand-in for nvidia-smi on the path. Its GPUs are numbered from 91, so they have no devices."""
    gpus = "".join(
        f"<gpu><product_name>{name}</product_name><uuid>GPU-{n}</uuid><minor_number>{n}</minor_number></gpu>"
        for n, name in enumerate(names, 91)
    )
    listing = f"<nvidia_smi_log><driver_version>580.1</driver_version>{gpus}</nvidia_smi_log>"
    (folder / "nvidia-smi").write_text(f"#!/bin/sh\necho '{listing}'\n")
    (folder / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def test_gpus_are_detected_and_can_be_held_back(tmp_path, monkeypatch):
    pretend_gpus(tmp_path, monkeypatch, "NVIDIA H100 80GB HBM3", "NVIDIA A100-SXM4-40GB", "Tesla T4")
    assert [gpu.kinds[1] for gpu in find_gpus()] == ["h100", "a100", "t4"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,GPU-93")
    assert [gpu.minor for gpu in find_gpus()] == [91, 93]


def test_a_gpus_error_asks_for_a_gpu_though_the_script_names_none():
    report = read_report(Issue("It fails", "```\nRuntimeError: CUDA error: misaligned address\n```"))
    assert needs_gpu(Script(text="import lightning\nlightning.Trainer().fit()"), report)


@pytest.mark.parametrize(("present", "kind"), [((), "any"), (("Tesla T4",), "h100")])
def test_a_workflows_job_does_not_run_without_the_gpu_that_it_asks_for(tmp_path, monkeypatch, present, kind):
    pretend_gpus(tmp_path, monkeypatch, *present)
    monkeypatch.setenv("KNOWNFIX_JOB", Order(script=Script(text="1"), timeout=9, gpu=kind).model_dump_json())
    subprocess.run([KNOWNFIX, "runner", "--once", tmp_path / "result.json"], check=True)
    result = Progress.model_validate_json((tmp_path / "result.json").read_text())
    assert (result.runs, "no such GPU" in result.problem) == ((), True)
