"""What a run's outcome says about the report."""

import ast
import re
import signal
from pathlib import PureWindowsPath

from classifier.facts import Failure
from classifier.failures import find_failures
from classifier.failures.comparing import same_error
from classifier.failures.text import MESSAGE_LIMIT
from classifier.text.secrets import mask_secrets
from classifier.text.unwrap import unwrap
from worker.repro.logs import GAP, find_printed, is_scripts_own_text, log_tail, repeats_line
from worker.repro.messages import (
    MAX_LINE_CHARACTERS,
    MAX_OUTPUT_CHARACTERS,
    Cause,
    Order,
    Run,
    Script,
    Verdict,
)
from worker.repro.sandbox import Outcome

# A traceback that is chained to the one before stays with it.
_PASSAGE = re.compile(rf"{re.escape(GAP)}|(?<!exception:\n\n)(?<!occurred:\n\n)^(?=Traceback \(most)", re.M)
_MOST_PASSAGES = 100

_NO_GPU = "it needs a GPU that this run did not have"
_LIMITS = {
    "memory": "it used more memory than the runner allows",
    "processes": "it started more processes than the runner allows",
    "output": "it printed more than the runner allows",
}
# What the sandbox lacks, by the words of the error and its innermost file. The first that fits is the reason.
_OBSTACLES = {
    "it needs the network, or a model that is not in the runner's cache": (
        r"Network is unreachable|Temporary failure in name resolution|Name or service not known"
        r"|Could not resolve host|unable to resolve host|Connection refused|Failed to (?:resolve|connect to)"
        r"|couldn't connect to|OfflineModeIsEnabled|LocalEntryNotFound|outgoing traffic has been disabled"
        r"|offline mode is enabled|URL fetch failure|gaierror|URLError|NameResolutionError"
    ),
    _NO_GPU: (
        r"not compiled with (?:CUDA|XPU)|Found no NVIDIA driver|No (?:CUDA|HIP) GPUs are available"
        r"|no CUDA-capable device|(?:CUDA|NVIDIA) driver (?:version is insufficient|on your system is too)"
        r"|invalid device ordinal|libcuda\.so|CUDA_ERROR_NO_DEVICE|cudaError(?:NoDevice|InsufficientDriver)"
        r"|Unknown backend:? '?(?:gpu|cuda|tpu)|Unable to initialize backend|Failed to infer device type"
        r"|not linked with support for \w+ devices|Cannot use GPU|PaddlePaddle is not compiled with"
        r"|torch\.cuda\.is_available\(\) is False|Cannot access accelerator device|no GPUs found"
        r"|(?:CUDA|GPU) (?:is )?(?:not available|required)|with arguments from the '(?:CUDA|MPS|XPU)'"
    ),
    "a module or program is missing": (
        r"ModuleNotFoundError|No module named|PackageNotFoundError|cannot open shared object file"
        r"|: command not found|^ImportError: (?s:.*)(?:pip install|not (?:installed|found in your env))"
    ),
    "a file is missing": (
        r"FileNotFoundError|No such file or directory|^OSError: (?s:.*)(?:does not exist|not found|No file)"
        r"|Repo id must be in the form|Incorrect path_or_model_id"
    ),
    "the script is incomplete": r"^NameError: .*\nin /repro/script\.py$",
    "it needs arguments, input or environment variables": (
        r"the following arguments are required|^EOFError: EOF when reading a line"
        r"|^KeyError: .*\nin (?:<frozen os>|.*/python[\d.]+/os\.py)$"
    ),
    "it writes outside the scratch folder, or more than fits there": (
        r"Read-only file system|No space left on device"
    ),
    _LIMITS["processes"]: r"can't start new thread|\[Errno 11\] Resource temporarily|fork: retry",
    _LIMITS["memory"]: r"^[\w.]*(?<!OutOf)MemoryError|DefaultCPUAllocator: (?:can't allocate|not enough)",
}
_RAISED_ON_A_GPU = re.compile(
    r"(?:CUDA|cuDNN|NCCL|HIP) (?:error|out of memory)|CU(?:DA_ERROR|BLAS_STATUS|DNN_STATUS)_"
    r"|torch\.cuda\.\w+Tensor|\bcuda:\d"
)


def cause_of(failure: Failure) -> Cause:
    alone = _root_cause(_words(failure))
    inner, place = failure.frames[-1] if failure.frames else None, ""
    if inner:
        # The reporter's own files have other names here, so they are all one place.
        place = PureWindowsPath(inner.file).name if inner.package else "the script"
    return Cause(
        headline=failure.headline[:MAX_LINE_CHARACTERS],
        fingerprint=failure.fingerprint,
        gist=(alone or failure).fingerprint,
        place=place[:MAX_LINE_CHARACTERS],
        is_typed=bool(failure.type),
    )


def same_cause(one: Cause, other: Cause) -> bool:
    """The same error. "Reproduced" claims more: two exceptions must also agree in type and in place."""
    here, there = _as_failure(one), _as_failure(other)
    if here.type and there.type and one.fingerprint != other.fingerprint:
        is_raised_elsewhere = one.place and other.place and one.place != other.place
        if is_raised_elsewhere or here.type.rpartition(".")[2] != there.type.rpartition(".")[2]:
            return False
    return same_error(here, there)


def judge(outcome: Outcome, order: Order) -> Run:
    crash = "" if outcome.exceeded else _crash_notice(outcome.status)
    log = mask_secrets(unwrap(mask_secrets(outcome.output + crash)))
    verdict, error, reason = _verdict(outcome, order, log, crash)
    output = log_tail(log, error, lines=MAX_OUTPUT_CHARACTERS, characters=MAX_OUTPUT_CHARACTERS)
    return Run(verdict=verdict, error=error, reason=reason, output=output)


def is_raised_on_a_gpu(headline: str) -> bool:
    return bool(_RAISED_ON_A_GPU.search(headline)) and _obstacle_in_error(headline) != _NO_GPU


def _verdict(outcome: Outcome, order: Order, log: str, crash: str) -> tuple[Verdict, Cause | None, str]:
    if outcome.exceeded == "time":
        return "timed_out", None, ""
    if outcome.exceeded:
        return "could_not_run", None, _LIMITS[outcome.exceeded]
    failures = [
        failure for failure in _failures(log) if crash or not is_scripts_own_text(failure, log, order.script)
    ]
    raised = [failure for failure in failures if failure.frames]
    # A thread's error or a caught one leaves the status at 0.
    for failure in failures if outcome.status else raised:
        if _is_reported(failure, order):
            return "reproduced", cause_of(failure), ""
    # Of a crash, many paste only the shell's last line.
    if (notice := _root_cause(crash)) and _is_reported(notice, order):
        return "reproduced", cause_of(next(iter(failures), notice)), ""
    printed = _printed(order.reported, log, raised)
    is_repeated = order.reported and repeats_line(order.reported, log)
    shown = next(
        (found for found in printed if is_repeated or not is_scripts_own_text(found, log, order.script)), None
    )
    if outcome.status and (raised or not shown):
        return _other_failure(outcome.status, log, next(iter(failures), None))
    if shown:
        return "reproduced", cause_of(shown), "" if outcome.status else "printed, though the exit was normal"
    if reason := _obstacle_in_clean_run(order):
        return "could_not_run", None, reason
    if raised:
        return "passed", cause_of(raised[0]), ""
    if printed:
        return "passed", cause_of(printed[0]), "words that the script itself holds"
    if others := [failure for cause in order.also_reported for failure in _printed(cause, log, raised)]:
        return "passed", cause_of(others[0]), "another of the report's errors"
    return "passed", None, ""


def _other_failure(status: int, log: str, failure: Failure | None) -> tuple[Verdict, Cause, str]:
    if failure:
        reason = _obstacle_in_error(_words(failure), failure.frames[-1].file if failure.frames else "")
    else:
        reason, words = _obstacle_in_error(log[-MAX_LINE_CHARACTERS:]), f"exit status {status}"
        failure = Failure(None, words, words)
    return "could_not_run" if reason else "different_error", cause_of(failure), reason


def _is_reported(failure: Failure, order: Order) -> bool:
    if not order.reported:
        return False
    return same_cause(cause_of(failure), order.reported) or _is_cut_short(order.reported, failure)


def _is_cut_short(reported: Cause, failure: Failure) -> bool:
    """Of a first line that is too long to keep, the reporter can have pasted any start."""
    start = reported.headline.rstrip(" .…[]")
    is_long = len(failure.headline) >= MESSAGE_LIMIT
    return is_long and ": " in start and failure.headline.startswith(start)


def _failures(log: str) -> list[Failure]:
    """The log's root cause, then that of each passage, since one failure may hide the next."""
    passages = list(dict.fromkeys(_PASSAGE.split(log)))
    if len(passages) > 2 * _MOST_PASSAGES:
        del passages[_MOST_PASSAGES:-_MOST_PASSAGES]
    return list(filter(None, map(_root_cause, dict.fromkeys((log, *passages)))))


def _printed(reported: Cause | None, log: str, raised: list[Failure]) -> list[Failure]:
    """The reported message as a warning or a log's line. In a traceback, it was judged with its frames."""
    if not reported:
        return []
    judged = {failure.headline for failure in raised}
    found = (message for line, message in find_printed(reported, log) if line not in judged)
    printed = (Failure(None, message, reported.gist) for message in dict.fromkeys(found))
    return [failure for failure in printed if same_error(failure, _as_failure(reported))]


def _root_cause(log: str) -> Failure | None:
    return next(iter(find_failures("", f"```\n{log}\n```")), None)


def _words(failure: Failure) -> str:
    return ": ".join(filter(None, (failure.type, failure.message)))


def _as_failure(cause: Cause) -> Failure:
    name, message = cause.type_and_message
    return Failure(name or None, message, cause.gist)


def _crash_notice(status: int) -> str:
    """The line that a shell prints, which is what reporters paste."""
    if status - 128 not in signal.valid_signals():
        return ""
    core = "" if status - 128 in (signal.SIGKILL, signal.SIGTERM) else " (core dumped)"
    return f"\n{signal.strsignal(status - 128)}{core}\n"


def _obstacle_in_error(words: str, file: str = "") -> str:
    """What the sandbox or the script lacked, so that the run says nothing about the report; or nothing."""
    text = f"{words}\nin {file}"
    return next((reason for reason, pattern in _OBSTACLES.items() if re.search(pattern, text)), "")


def _obstacle_in_clean_run(order: Order) -> str:
    """Why the script could not have failed as reported, or nothing."""
    if not order.gpu and order.reported and is_raised_on_a_gpu(order.reported.headline):
        return _NO_GPU
    return "the script defines code, but calls nothing" if _only_defines(order.script) else ""


def _only_defines(script: Script) -> bool:
    try:
        body = ast.parse(script.text).body if script.language == "python" else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    own = [node for node in body if not isinstance(node, ast.Import | ast.ImportFrom)]
    return bool(own) and all(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in own)
