"""What the reporter runs: interpreter, system, accelerator, toolkits, packages and model."""

import re
from collections.abc import Sequence
from itertools import chain

from classifier.environment.dumps import read_dumps
from classifier.environment.findings import Finding, Weight, best_findings
from classifier.environment.gpus import find_gpus, gpu_architecture
from classifier.environment.hints import read_model, read_paths
from classifier.environment.packages import package_key, parse_version, read_package_lists
from classifier.environment.statements import read_statements
from classifier.environment.systems import os_family
from classifier.facts import Fact
from classifier.text.sections import Section

__all__ = ["gpu_architecture", "os_family", "package_key", "parse_version", "read_environment"]

_FRAMEWORKS = ("torch", "torchvision", "jaxlib", "paddlepaddle", "vllm")
_BUILD_TAG = re.compile(
    r"\+cu(?P<cuda>\d{2,3})(?!\d)|\.post(?P<paddle>1[0-3]\d)$"
    r"|\+rocm(?P<rocm>\d\.\d+(?:\.\d+)?)|\+(?P<other>cpu|xpu)"
)
_MAKERS = (("nvidia", ("nvidia", "geforce", "tesla", "quadro")), ("amd", ("amd", "radeon", "instinct")))


def read_environment(title: str, log: str, written: Sequence[Section], prose: str) -> dict[str, Fact]:
    """`log` is the unwrapped body, `written` the part of it that was typed, and `prose` its sentences."""
    findings = chain(
        read_dumps(log),
        read_package_lists(log),
        read_statements(title, log, written),
        read_paths(log),
        read_model(title, log, prose),
    )
    known = best_findings(findings)
    for infer in (_infer_build, _choose_cuda, _infer_from_gpu, _infer_accelerator):
        infer(known)
    return {key: Fact(finding.value, finding.source) for key, finding in known.items()}


def _offer(known: dict[str, Finding], key: str, value: str, because: Finding) -> None:
    """Sets an inferred fact, with the source of the fact `because`, unless a better one is known."""
    if key not in known or because.rank < known[key].rank:
        known[key] = because._replace(key=key, value=value)


def _infer_build(known: dict[str, Finding]) -> None:
    """Reads the framework's build, and its CUDA or ROCm version, from a tag such as `+cu121`."""
    for framework in filter(None, map(known.get, _FRAMEWORKS)):
        if not (tag := _BUILD_TAG.search(framework.value)):
            continue
        inferred = framework._replace(weight=Weight.ASIDE)
        if digits := tag["cuda"] or tag["paddle"]:
            _offer(known, "cuda_build", f"{digits[:-1]}.{digits[-1]}", inferred)
            _offer(known, "build", "cuda", framework)
        elif tag["rocm"]:
            _offer(known, "rocm", tag["rocm"], inferred)
            _offer(known, "build", "rocm", framework)
        elif tag["other"] == "cpu":
            _offer(known, "build", "cpu", framework)
        else:
            _offer(known, "accelerator", "intel", framework)
        break
    if "cuda_build" in known and "build" not in known:
        _offer(known, "build", "cuda", known["cuda_build"])


def _choose_cuda(known: dict[str, Finding]) -> None:
    """`cuda` is the best-attested CUDA, the framework's own among equals; never the driver's maximum."""
    candidates = [known[key] for key in ("cuda_build", "cuda", "cuda_toolkit") if key in known]
    if candidates:
        known["cuda"] = min(candidates, key=lambda finding: finding.rank)._replace(key="cuda")


def _infer_from_gpu(known: dict[str, Finding]) -> None:
    if not (gpu := known.get("gpu")):
        return
    architecture = gpu_architecture(gpu.value)
    # The table wins a tie: HSA_OVERRIDE_GFX_VERSION makes tools print a target that the card is not.
    if architecture and ("gpu_arch" not in known or gpu.rank[0] <= known["gpu_arch"].rank[0]):
        known["gpu_arch"] = gpu._replace(key="gpu_arch", value=architecture)
    named = (maker for maker, words in _MAKERS if any(word in gpu.value.lower() for word in words))
    if maker := next((found.maker for found in find_gpus(gpu.value)), None) or next(named, None):
        known["accelerator"] = gpu._replace(key="accelerator", value=maker)
        if maker == "apple" and "os" not in known:
            _offer(known, "os", "macOS", gpu)
        if maker == "apple" or "jetson" in gpu.value.lower():
            known.setdefault("cpu_arch", gpu._replace(key="cpu_arch", value="arm64"))


def _infer_accelerator(known: dict[str, Finding]) -> None:
    if "accelerator" in known:
        return
    system, processor = known.get("os"), known.get("cpu_arch")
    if architecture := known.get("gpu_arch"):
        maker = "amd" if architecture.value.startswith("gfx") else "nvidia"
        _offer(known, "accelerator", maker, architecture)
    elif system and processor and system.value.startswith("macOS") and processor.value == "arm64":
        _offer(known, "accelerator", "apple", processor)
    else:
        signs = {"cuda_driver_max": "nvidia", "rocm": "amd", "torch-npu": "ascend", "cann": "ascend"}
        if "driver" in known and re.match(r"\d{3}", known["driver"].value):
            signs = {"driver": "nvidia", **signs}
        if key := next((key for key in signs if key in known), None):
            _offer(known, "accelerator", signs[key], known[key])
