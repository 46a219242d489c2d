"""Common phrases that open a sentence and signal a relation without being connectives."""

import re

from crfdisc.core.relation import Indices
from crfdisc.features.candidates import Pair

_IT = "(?:this|that)"
_IS = "(?:is|was|'s)"
_PHRASES = {
    "Contingency.Cause.Result": [
        f"{_IT} {_IS} why",
        f"for {_IT} reason",
        "as a consequence",
        f"{_IT} (?:means|meant)(?: that)?",
        f"{_IT} (?:has )?(?:leads to|led to|results in|resulted in)",
        f"the result {_IS}(?: that)?",
    ],
    "Contingency.Cause.Reason": [f"{_IT} {_IS} due to", f"the reason {_IS}(?: that)?"],
    "Temporal.Asynchronous.Precedence": [f"following {_IT}(?= ,)", f"{_IT} {_IS} followed by"],
    "Expansion.Instantiation.Arg2-as-instance": [f"(?:an|one) example {_IS}", "examples include"],
    "Expansion.Equivalence": ["put (?:differently|another way)", "that is to say"],
}
_PATTERNS = {sense: re.compile(f"(?:{'|'.join(each)}) ") for sense, each in _PHRASES.items()}
_LONGEST = 6


def find_altlex(pair: Pair) -> tuple[Indices, str] | None:
    """Return the tokens and PDTB-3 sense of a phrase that opens Arg2 and leaves some of it."""
    opening = " ".join(pair.document.words[index] for index in pair.arg2[:_LONGEST])
    for sense, pattern in _PATTERNS.items():
        if match := pattern.match(opening):
            return pair.arg2[: len(match[0].split())], sense
    return None
