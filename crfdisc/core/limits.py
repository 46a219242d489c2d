"""The largest document and sentence that are accepted."""

from crfdisc.core.errors import InputError

MAX_CHARACTERS = 10_000_000
MAX_SENTENCE_TOKENS = 2_000


def check_length(characters: int, source: str) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(
            f"{source}: over the limit of {MAX_CHARACTERS:,} characters; "
            "split it into smaller documents"
        )


def check_sentence(tokens: int, place: str) -> None:
    """`place` names the sentence."""
    if tokens > MAX_SENTENCE_TOKENS:
        raise InputError(
            f"{place} is over the limit of {MAX_SENTENCE_TOKENS:,} tokens; "
            "split it, or pass plain text"
        )
