"""What a reporter means by their own words: what they ask for, know and have tried."""

import re

_QUESTION = re.compile(
    r"\?(?![\w=])|？|^\W*(?:how|why|any|wh(?:at|ich|ere|en)(?! (?:i|we|you|\w+ing)\b))\b"
    r"|^\W*(?:(?:is|are|does|can|could|should|will|would) (?!not\b|be\b)|do (?:i|we|you)\b)"
    r"|\bhow (?:do|can|to|should|would)\b|\bis (?:there|it possible)\b"
    r"|请问|请教|咨询|如何|怎么|怎样|是否|能否|有没有|什么|哪|多少|吗",
    re.IGNORECASE,
)


def asks_a_question(text: str) -> bool:
    """It holds a question mark or an asking phrase, or opens as a question does."""
    return bool(_QUESTION.search(text))
