"""How a run's platform differs from the reporter's. What either side leaves unsaid is no difference."""

import re

from classifier.environment import gpu_architecture, os_family
from classifier.facts import Language, Report
from worker.repro.messages import MAX_LINE_CHARACTERS, Platform, Run

_SYSTEMS = {"windows": "Windows", "macos": "macOS", "linux": "Linux"}
_VENDORS = {
    "nvidia": "NVIDIA GPU",
    "amd": "AMD GPU",
    "apple": "Apple GPU",
    "intel": "Intel GPU",
    "tpu": "TPU",
}
_CPU_ONLY = "CPU"
_INSTEAD = {"en": "{ours} instead of {theirs}", "zh": "本次为 {ours}，报告中为 {theirs}"}
_BETWEEN = {"en": ", ", "zh": "；"}


def reported_platform(report: Report) -> Platform:
    system, vendor = report.fact("os") or "", report.fact("accelerator")
    device = report.fact("gpu") or (vendor and _VENDORS.get(vendor, vendor.title()))
    if report.fact("build") == "cpu" and vendor in (None, "nvidia", "amd"):
        device, vendor = _CPU_ONLY, None  # such a build uses no card
    return Platform(
        system="WSL" if "wsl" in system.lower() else _SYSTEMS.get(os_family(system) or ""),
        cpu_arch=report.fact("cpu_arch"),
        device=device and device[:MAX_LINE_CHARACTERS],
        vendor=vendor,
    )


def differences(run: Run, theirs: Platform, language: Language = "en") -> str:
    """As plain text; empty if there is none. The sandbox is always Linux, and its GPU always NVIDIA's."""
    pairs = [("Linux", theirs.system), (run.cpu_arch, theirs.cpu_arch)]
    if not (run.gpu and _is_same_gpu(run.gpu, theirs)):
        pairs.append((run.gpu or _CPU_ONLY, theirs.device))
    return _BETWEEN[language].join(
        _INSTEAD[language].format(ours=ours[:60], theirs=other[:60])
        for ours, other in pairs
        if ours and other and ours != other
    )


def _is_same_gpu(ours: str, theirs: Platform) -> bool:
    """An `A100` is an `NVIDIA A100-SXM4-40GB`."""
    if theirs.vendor != "nvidia" or not theirs.device:
        return False
    if theirs.device == _VENDORS["nvidia"]:
        return True
    return _model(ours) == _model(theirs.device)


def _model(name: str) -> tuple[str | None, list[str]]:
    return gpu_architecture(name), re.findall(r"\d+", name)[:1]
