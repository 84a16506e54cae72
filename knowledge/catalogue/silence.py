"""Reasons not to give a stock answer although its error matches."""

from classifier.facts import Failure, Report
from classifier.patterns import search
from knowledge.catalogue import claims
from knowledge.catalogue.conditions import Texts
from knowledge.catalogue.entry import Advice, Entry
from knowledge.catalogue.tried import has_tried
from knowledge.catalogue.voice import needs_no_help

_OBJECTIONS = (
    (claims.BLAMES_THE_PROJECT, "the reporter argues that the project is at fault"),
    (claims.ABOUT_THE_MESSAGE, "the issue is about the message, not its cause"),
    (claims.ASKS_FOR_A_CHANGE, "the reporter asks for a change to the project"),
    (claims.NEEDS_NO_CURE, "the reporter knows the cause or the cure"),
    (claims.USUAL_CURES_FAILED, "the reporter has already tried the usual fixes"),
)
_INTERNAL_FAULT = (
    r"INTERNAL ASSERT FAILED|please report a bug to"
    r"|BackendCompilerFailed|InductorError|torch[/\\]_inductor[/\\]"
)
# TensorFlow's form for a bug with a reproducer; its users ask about their own code elsewhere.
_BUG_FORM = r"Describe the expected behaviou?r|code to reproduce the issue"
# Whoever runs these writes no tensor code, so a tensor mistake inside them is their bug.
_APPLICATIONS = frozenset({"vllm", "sglang", "lmdeploy", "tensorrt_llm", "paddlespeech", "fastdeploy"})


def reason_for_silence(
    report: Report, texts: Texts, entry: Entry, advice: Advice, failure: Failure | None
) -> str | None:
    if report.intent == "wish":
        return "the issue is a wish"
    # A telltale line is no failure of its own: it is as real as the report's error.
    if entry.match and (error := failure or report.error) and error.mentioned:
        return "the error is only mentioned"
    if has_tried(advice.steps, advice.tried or entry.tried, texts.prose):
        return "the reporter has already tried this fix"
    if entry.match and (
        reason := next((why for words, why in _OBJECTIONS if search(words, texts.prose)), None)
    ):
        return reason
    if entry.own_code and _library_is_at_fault(report, texts, failure):
        return "the evidence points at a bug in the library, not in the reporter's code"
    if entry.shortage and (report.regression or search(claims.MEMORY_GROWS, texts.prose)):
        return "the memory leaks, or sufficed in an earlier release"
    if entry.match and needs_no_help(report.title, texts.prose):
        return "the report explains a defect or proposes a change, and asks for no help"
    return None


def _library_is_at_fault(report: Report, texts: Texts, failure: Failure | None) -> bool:
    packages = {frame.package for frame in failure.frames} if failure else set()
    return bool(
        report.regression
        or not _APPLICATIONS.isdisjoint(packages | set(report.environment))
        or search(claims.CODE_IS_VALID, texts.prose)
        or search(_INTERNAL_FAULT, texts.log)
        or search(_BUG_FORM, texts.log)
    )
