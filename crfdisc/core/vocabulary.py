"""Common English words, and how each is usually written. `training/splitter.py` counts them."""

from bisect import bisect_right
from functools import cache
from pathlib import Path

VOCABULARY = Path(__file__).with_name("vocabulary.txt")
LOWER, EITHER, NAME = "lower", "either", "name"


@cache
def usual_cases() -> dict[str, str]:
    """Map each lower-case word to its case inside a sentence. The file has a line for each case."""
    cases: dict[str, str] = {}
    for line in VOCABULARY.read_text(encoding="utf-8").splitlines():
        case, *words = line.split()
        cases |= dict.fromkeys(words, case)
    return cases


def is_one_word(before: str, after: str) -> bool:
    """Tell a word that a line's end broke (be-cause) from a compound (well-known)."""
    known, first, second = usual_cases(), before.lower(), after.lower()
    if after[0].isupper() and not (before + after).isupper():
        return False
    compound = second in known and (len(second) > 3 or first in known or len(first) == 1)
    return first + second in known or not compound


@cache
def _in_order() -> list[str]:
    return sorted(usual_cases())


def starts_a_word(letters: str) -> bool:
    """Say whether a longer word starts so, as it does for most abbreviations."""
    place = bisect_right(_in_order(), letters)
    return any(word.startswith(letters) for word in _in_order()[place : place + 1])
