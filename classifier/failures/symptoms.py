"""Errors that say little about their cause."""

import re

from classifier.facts import Failure

_OPENING_CHARACTERS = 240
# What a runtime, a compiler or the interpreter says about any number of faults.
_SYMPTOM = re.compile(
    r"segmentation|segfault|\bsig(?:segv|abrt|fpe|ill|kill|bus|term)\b|core dump|\baborted|\bkilled"
    r"|illegal (?:mem|instr)|段错误|已杀死|out of memory|outofmemory|bad_alloc|memory ?error"
    r"|memory access fault|page fault|device-side assert|timed? ?out|launch ?failure|unspecified"
    r"|unknown error|internal error|_internal|execution_failed|not_initialized|nccl error|out_of_resources"
    r"|hsa api call|clgetplatformids|clgetdeviceids|is not loaded|gpu (?:hang|reset)|\bring \w+ "
    r"|cmake error|failed (?:building|to build)|non-zero exit|exit (?:status|code)|returned an error code"
    r"|error \d+$|dpkg|unmet dependencies|broken packages|bad return status|dkms|subprocess|ld returned"
    r"|compilation terminated|engine ?dead|background loop|(?:process|worker|actor)\b.{0,40}(?:died|failed)"
    r"|initialization failed|cancelled|connection ?(?:refused|reset|error|closed)|broken ?pipe"
    r"|permission denied|jsondecode|codec can't|out of range|nonetype|must match the size"
    r"|(?:size|shape|dimension)s? mismatch|could not (?:be )?broadcast|is invalid for input"
    r"|cannot be multiplied|invalid (?:argument|value|syntax)|values to unpack|by zero"
    r"|no (?:cuda|hip) gpus|keyboardinterrupt|traceback cut short|\boom\b|resource ?exhausted"
    r"|unable to handle|kernel (?:bug|panic|oops)|general protection|cannot allocate|unknownerror"
    r"|abort signal|non-singleton dimension|stack smashing|invalid literal|checksum|winerror 2\]"
    r"|caught \w+ with message|shape (?:does )?not match|'shape' in \w+ is invalid|attempted to load weight"
    r"|too many indices|std::exception"
    r"|\b(?:40[34]|50[0-4])\b:? [a-z]|^(?:\w+: )?failed (?:to|in)(?: \w+){1,3}\W*$",
    re.IGNORECASE,
)


def is_symptom(error: Failure) -> bool:
    has_words = any(character.isalpha() for character in error.message[:_OPENING_CHARACTERS])
    return not has_words or bool(_SYMPTOM.search(error.headline[:_OPENING_CHARACTERS]))
