"""What a reporter means by their own words: what they ask for, what they know and what they have tried."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

from classifier.facts import Report
from classifier.patterns import find_all, flatten, search
from classifier.stance import phrases
from classifier.text.markdown import inline_code

_OPENING_BYTES = 1000
_SHORT_BYTES = 500  # a longer text shows some signs by chance
_ENOUGH_SIGNS = 2
_BYTES_AROUND_A_CURE = 140
_MAX_MENTIONS_OF_A_CURE = 20

_QUESTION = re.compile(
    r"\?(?![\w=])|？|^\W*(?:how|why|any|wh(?:at|ich|ere|en)(?! (?:i|we|you|\w+ing)\b))\b"
    r"|^\W*(?:(?:is|are|does|can|could|should|will|would) (?!not\b|be\b)|do (?:i|we|you)\b)"
    r"|\bhow (?:do|can|to|should|would)\b|\bis (?:there|it possible)\b"
    r"|请问|请教|咨询|如何|怎么|怎样|是否|能否|有没有|什么|哪|多少|吗",
    re.IGNORECASE,
)
_KNOWS = re.compile(
    r"\bi(?: know|'m aware| am aware)\b"
    r"(?![^.\n]{0,40}(?:basic|newbie|noob|beginner|stupid|dumb|silly|nothing))|\bwell.known\b",
    re.IGNORECASE,
)
_DIAGNOSIS = re.compile(r"\b(?:due to|caused by) \S+", re.IGNORECASE)
# Settings, flags and pinned versions: what an answer tells its reader to type.
_REMEDY = re.compile(
    r"\b[A-Z][A-Z0-9]*_[A-Z0-9_]+=[\w.,]*\w|(?<![\w-])--[a-z]+(?:[-_][a-z]+)+|[\w-]+==\d[\w.]*\w", re.ASCII
)
_INSTALL = re.compile(r"\binstall lib[\w-]+")
_SETTING = re.compile(r"\b[A-Z]+(?:_[A-Z\d]+)+\b|(?<![\w-])--[a-z]+(?:[-_][a-z]+)+|\b[a-z]+(?:_[a-z]+)+(?==)")
_PACKAGE = re.compile(r"[Ii]nstall `([a-z]+(?:-[a-z]+)+)`")
_PIN = re.compile(r"([A-Za-z][\w-]+)(?:==|<)(\d+(?:\.\d+)?)")
_UPGRADE = re.compile(r'pip install -U "?([\w-]+)')
# These look into a fault or belong to an everyday command; naming one is no attempt at a cure.
_NO_CURE = re.compile(
    r"DEBUG|BLOCKING|VISIBLE_DEVICES|PATH$|HOME$|--(index|no|force|query|nproc|tensor)|dtype|device"
)


def asks_a_question(text: str) -> bool:
    """It holds a question mark or an asking phrase, or opens as a question does."""
    return bool(_QUESTION.search(text))


def remedies_in(advice: str) -> list[str]:
    """The settings, flags and pinned versions that advice tells its reader to type."""
    return _REMEDY.findall(advice)


class Stance:
    """One reporter's. Their intent and any claim of a regression are in the `Report` itself."""

    def __init__(self, report: Report) -> None:
        self._report = report

    @property
    def blames_the_project(self) -> bool:
        return self._says(phrases.BLAMES_THE_PROJECT)

    @property
    def is_about_the_message(self) -> bool:
        return self._says(phrases.ABOUT_THE_MESSAGE)

    @property
    def asks_for_a_change(self) -> bool:
        return self._says(phrases.ASKS_FOR_A_CHANGE)

    @property
    def knows_the_cause(self) -> bool:
        return self._says(phrases.KNOWS_THE_CAUSE)

    @property
    def hints_at_a_cause(self) -> bool:
        """They write "I know", or their title gives a diagnosis that is not the error's own wording."""
        report, diagnosis = self._report, _DIAGNOSIS.search(self._report.title)
        is_their_own = diagnosis and not any(diagnosis[0] in failure.message for failure in report.failures)
        return bool(is_their_own or _KNOWS.search(report.prose))

    @property
    def tried_the_usual(self) -> bool:
        return self._says(phrases.USUAL_CURES_FAILED)

    @property
    def nothing_helped(self) -> bool:
        return self._says(phrases.NOTHING_HELPED)

    @property
    def defends_their_code(self) -> bool:
        return self._says(phrases.CODE_IS_VALID)

    @property
    def memory_grows(self) -> bool:
        return self._says(phrases.MEMORY_GROWS)

    @property
    def has_moved_on(self) -> bool:
        """From one of their errors to the next."""
        return len(self._report.failures) > 1 and self._says(phrases.MOVED_ON)

    @property
    def needs_no_help(self) -> bool:
        """They explain a defect or propose a change. The signs are added up, and any plea outweighs them."""
        title, opening = flatten(self._report.title), self._words[:_OPENING_BYTES]
        is_order = search(phrases.TITLE_IS_AN_ORDER, title) and not search(
            phrases.TITLE_IS_A_COMPLAINT, title
        )
        is_finding = search(phrases.TITLE_IS_A_FINDING, title) and not search(
            phrases.TITLE_IS_A_SYMPTOM, title
        )
        strong = bool(is_order or is_finding or search(phrases.TITLE_IS_A_TASK, title))
        score = 2 * (strong + _count(phrases.STRONG_SIGNS, opening)) + _count(phrases.WEAK_SIGNS, opening)
        return score >= _ENOUGH_SIGNS + (len(self._words) > _SHORT_BYTES) and not self._says(phrases.PLEA)

    def has_tried(
        self, advice: str, steps: Sequence[str] = (), cures: Sequence[str] = (), given: str = ""
    ) -> bool:
        """They tell of trying the advice, write its remedy down themselves, or already run with all of it.

        Telling counts for one of `cures` (patterns), for the first step, or for two of the later steps.
        What their errors print is no remedy of theirs, nor is what `given`, the answered report, had already.
        """
        if any(map(self._tells_of_trying, (*cures, *_cures_in(tuple(steps[:1]))))):
            return True
        if sum(map(self._tells_of_trying, _cures_in(tuple(steps[1:])))) > 1:
            return True
        report = self._report
        printed = _plain("\n".join(failure.message for failure in report.failures))
        remedies = {r for r in remedies_in(advice) + _INSTALL.findall(advice) if _plain(r) not in printed}
        written = {_plain(r) for r in remedies if _plain(r) in _plain(f"{report.title}\n{report.prose}")}
        # One flag may just be part of their command.
        if len(written) > 1 or any(not remedy.startswith("--") for remedy in written):
            return True
        new = [remedy for remedy in remedies if remedy not in given]
        return bool(new) and all(_is_in_use(remedy, report.log) for remedy in new)

    @cached_property
    def _words(self) -> bytes:
        return flatten(f"{self._report.title}. {self._report.prose}")

    def _says(self, phrase: str) -> bool:
        return bool(search(phrase, self._words))

    def _tells_of_trying(self, cure: str) -> bool:
        words, around = self._words, _BYTES_AROUND_A_CURE
        mentions = islice(find_all(cure, words), _MAX_MENTIONS_OF_A_CURE)
        return any(
            search(phrases.TRIED, words[max(0, m.start() - around) : m.end() + around]) for m in mentions
        )


@lru_cache(maxsize=1024)
def _cures_in(steps: tuple[str, ...]) -> tuple[str, ...]:
    """Patterns for the packages, settings, pins and upgrades that the steps write as code."""
    code = " ; ".join(span.text for step in steps for span in inline_code(step))
    settings = [
        re.sub("[-_]", "[-_]", name.lstrip("-"))
        for name in _SETTING.findall(code)
        if not _NO_CURE.search(name)
    ]
    pins = [
        rf"downgrad\w+ (to )?{name}|{name} ?(==|<) ?{re.escape(version)}"
        for name, version in _PIN.findall(code)
    ]
    upgrades = [
        rf"(latest|newest) {name}\b|{name} to (the )?(latest|newest|main)" for name in _UPGRADE.findall(code)
    ]
    packages = _PACKAGE.findall(" ".join(steps))
    return tuple(dict.fromkeys((*packages, *settings, *pins, *upgrades)))


def _is_in_use(remedy: str, log: str) -> bool:
    """A flag that they give a number proves nothing: the advice is mostly to change that number."""
    return remedy in log and not (remedy.startswith("--") and re.search(rf"{remedy}[ =]\d", log))


def _plain(text: str) -> str:
    return text.replace("_", "-").lower()


def _count(signs: tuple[str, ...], text: bytes) -> int:
    return sum(bool(search(sign, text)) for sign in signs)
