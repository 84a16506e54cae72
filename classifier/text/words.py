"""Cuts text into sentences, tokens, words and stems.

Search indexes store hashes of `tokens`, `parts` and `stem`: a change to those needs a new index format.
"""

import re

HAN = "\u4e00-\u9fff"  # Chinese characters, as a range for a pattern's character class

# Chinese and Japanese have no spaces, so each character is a token.
_IDEOGRAPH = r"\u3040-\u30ff\u3400-\u9fff"
TOKEN = re.compile(rf"[{_IDEOGRAPH}]|[^\W{_IDEOGRAPH}]++(?:(?:[.-]|::)[^\W{_IDEOGRAPH}]++)*+")
_JOINT = re.compile(r"\.(?!\d)|-|::")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)?|[^\W_]+")
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ations?|ions?|ing|e[ds]|e|(?<!s)s)$")
_HAN_PAIR = re.compile(rf"(?=([{HAN}]{{2}}))")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")


def sentences(text: str) -> list[str]:
    """Each with its closing mark. A line break alone ends none."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def tokens(text: str) -> list[str]:
    """As written, and whole: `tf.nn.max_pool`, `fine-tune` and `2.4.1` are one token each."""
    return TOKEN.findall(text)


def words(text: str) -> list[str]:
    """In lower case, and cut at dots and hyphens: `tf`, `nn`, `max_pool`. A version stays whole."""
    return _JOINT.sub(" ", " ".join(tokens(text))).lower().split()


def parts(token: str) -> list[str]:
    """In lower case, and cut also where the case changes or digits begin: `load`, `fp`, `16`, `weights`."""
    return [part.lower() for part in _PART.findall(token)]


def stem(word: str) -> str:
    """A lower-case word without its English ending: `loading`, `loaded` and `loads` give `load`."""
    return _ENDING.sub("", word)


def stems(text: str) -> list[str]:
    """Of every part of every token: `loadWeights` and `load_weight` give the same two."""
    return [stem(part) for token in tokens(text) for part in parts(token)]


def han_pairs(text: str) -> list[str]:
    """Every two neighbouring Chinese characters, since most Chinese words have two."""
    return _HAN_PAIR.findall(text)
