"""Facts that a report shows in passing: in its paths and file names, and the model that it loads."""

import re
from collections.abc import Iterator

from classifier.environment.findings import Finding, Weight
from classifier.environment.packages import VERSION, package_findings

_ID = r"([\w./:-]{3,200}+)"
_LOADED = tuple(
    re.compile(pattern, re.A)
    for pattern in (
        rf"vllm serve +[\"']?(?!-){_ID}",
        rf"--model(?:[-_](?:path|id|name|name[-_]or[-_]path))?[ =]+[\"']?{_ID}",
        rf"model(?:_id|_name|_path|_name_or_path)? ?= ?[\"']{_ID}[\"']",
        rf"from_pretrained\(\s*[\"']{_ID}[\"']",
        rf"LLM\(\s*[\"']{_ID}[\"']",
    )
)
_FAMILY = re.compile(
    r"(?<![\w/.-])(?:[\w-]{2,30}+/)?(?:(?:meta-|code|tiny)?llama|qwen|qwq|mi[sx]tral|pixtral|gemma|phi"
    r"|deepseek|(?:chat)?glm|baichuan"
    r"|intern(?:lm|vl)|minicpm|llava|falcon|gpt|bert|roberta|t5|whisper|yolo|pp-?(?:yolo|ocr)|resnet"
    r"|mobilenet|efficientnet"
    r"|stable-diffusion|flux|ernie|kimi|granite|bge|opt|yi|fastspeech|conformer|wav2vec)"
    r"(?:[-_.]?[a-z]{0,8}\d| \d(?:\.\d)?(?![\w.]))[\w.-]{0,60}",
    re.A | re.I,
)
_CACHED = re.compile(r"models--([\w.-]+?)--([\w.-]+)")
_NOT_A_MODEL = re.compile(
    r"(?i)(?:path|your|my|xxx|name|none|auto|checkpoint|output|model)s?(?:[-_\d]|$)|.*\.(?:py|json|ya?ml)$"
)
_LOCAL_FOLDERS = ("/", ".", "models/", "model/")

_PYTHON = tuple(
    re.compile(pattern)
    for pattern in (
        r"lib(?:64)?/python([23])\.(\d\d?)/",
        r"Python([23])\.?(\d\d?)(?:-32|-64)?[\\/]",
        r"Python\.([23])\.(\d\d?)_",
        r"python([23])\.?(\d\d?)[\\/]+[Ll]ib",
        r"\.cp(?:ython-)?(3)(\d\d?)m?-",
        r"build[/\\]\w+\.[\w-]{1,30}?-(?:cpython-)?(3)\.?(\d\d?)[/\\]",
    )
)
_SYSTEMS = (
    (
        "Windows",
        re.compile(r":(?<=\b[A-Za-z]:)(?:\\{1,2}[\w ]{2,40}\\|/Users/)|\\site-packages\\|\[WinError "),
    ),
    (
        "macOS",
        re.compile(
            r"/(?:(?<![\w:]/)Users/|opt/homebrew/|Library/(?:Frameworks|Developer)/|usr/local/Cellar/)"
        ),
    ),
    (
        "Linux",
        re.compile(
            r"/(?:(?<![\w.]/)(?:home|root)/\S{0,200}?-packages/|dist-packages/|x86_64-linux-gnu"
            r"|aarch64-linux-gnu|opt/conda/|opt/rocm)"
        ),
    ),
)
_TOOLKITS = (
    ("cuda_toolkit", re.compile(r"/usr/local/cuda-(\d\d?\.\d)")),
    ("cuda_toolkit", re.compile(r"Computing Toolkit[\\/]+CUDA[\\/]+v(\d\d?\.\d)")),
    ("rocm", re.compile(r"/opt/rocm-(\d\.\d+(?:\.\d+)?)")),
)
_EGG = re.compile(rf"-packages[/\\](\w{{2,40}})-({VERSION})(?:-py\d|\.dist-info)")
_WHEEL = re.compile(rf"(?<![\w.])([A-Za-z]\w{{1,40}})-({VERSION})-(?:cp|py)\d[\w.-]{{1,120}}\Z")


def read_model(title: str, log: str, prose: str) -> Iterator[Finding]:
    """The model that a command or a script loads; else the first known family in title or prose."""
    for pattern in _LOADED:
        if (found := pattern.search(log)) and (name := _model_name(found[1])):
            yield Finding("model", name, "log")
            return
    if named := _FAMILY.search(f"{title}\n{prose[:1000]}"):
        yield Finding("model", named[0].rstrip(".-"), "prose")


def read_paths(log: str) -> Iterator[Finding]:
    """Python, the system, toolkits and packages, from the folders and wheels that a log names."""
    if python := next(filter(None, (pattern.search(log) for pattern in _PYTHON)), None):
        yield Finding("python", f"{python[1]}.{python[2]}", "path")
    if system := next((name for name, pattern in _SYSTEMS if pattern.search(log)), None):
        yield Finding("os", system, "path")
    for key, pattern in _TOOLKITS:
        if toolkit := pattern.search(log):
            yield Finding(key, toolkit[1], "path")
    for name, version in _EGG.findall(log)[:20]:
        yield from package_findings(name, version, "path")
    for before in log.split(".whl", 8)[:-1]:
        if wheel := _WHEEL.search(before[-200:].replace("%2B", "+")):
            yield from package_findings(wheel[1], wheel[2], "path", Weight.ASIDE)


def _model_name(argument: str) -> str | None:
    """An id on a hub as it is; of a local path, the last folder."""
    if cached := _CACHED.search(argument):
        return f"{cached[1]}/{cached[2]}"
    name = argument.rstrip("/.")
    if name.startswith(_LOCAL_FOLDERS) or name.count("/") > 1:
        name = name.rpartition("/")[2]
    return None if len(name) < 3 or _NOT_A_MODEL.match(name) else name
