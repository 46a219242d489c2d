"""Spelling differences that must not change a result."""

import re

_PLAIN_MARKS = str.maketrans({
    "\u2018": "'", "\u2019": "'", "\u201a": "'", "\u02bc": "'", "`": "'", "\u00b4": "'",
    "\u201c": '"', "\u201d": '"', "\u201e": '"', "\u00ab": '"', "\u00bb": '"',
    "\u2010": "-", "\u2011": "-",
})  # fmt: skip
_SAME_TOKEN = {"''": '"', "\u2026": "...", "--": "\u2014", "---": "\u2014"}
_CONTENT = re.compile(r"[^\W_]|[%$\u00a2-\u00a5\u20ac\u00b0]")


def plain_marks(text: str) -> str:
    """Straighten quotes and hyphens, one character for one, so that offsets hold."""
    return text.translate(_PLAIN_MARKS)


def plain_form(token: str) -> str:
    """Spell a token as the models know it."""
    if token.isalnum() and token.isascii():
        return token
    # A wrapped line may break a hyphenated word, and native libraries refuse lone surrogates.
    form = "".join(plain_marks(token).split()).encode(errors="replace").decode()
    return _SAME_TOKEN.get(form, form)


def is_punctuation(token: str) -> bool:
    """Tell marks from words. Signs such as % and $ are read aloud, so they count as words."""
    return not _CONTENT.search(token)
