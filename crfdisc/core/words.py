"""Spelling differences that must not change a result."""

import re
import unicodedata

from crfdisc.core.vocabulary import is_one_word

_PLAIN_MARKS = str.maketrans({
    "\u2018": "'", "\u2019": "'", "\u201a": "'", "\u02bc": "'", "`": "'", "\u00b4": "'",
    "\u201c": '"', "\u201d": '"', "\u201e": '"', "\u00ab": '"', "\u00bb": '"',
    "\u2010": "-", "\u2011": "-",
})  # fmt: skip
_SAME_TOKEN = {"''": '"', "\u2026": "...", "--": "\u2014", "---": "\u2014"}
_SHORT_FORMS = {
    **dict.fromkeys("bc b/c bcoz bcos bcuz coz cos Coz B/c".split(), "because"),
    **{"tho": "though", "altho": "although", "Altho": "Although", "w/o": "without"},
    **dict.fromkeys(("til", "'til"), "until"),
}
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_WITHOUT_INVISIBLE = str.maketrans("", "", INVISIBLE)
_LINE_END_HYPHEN = re.compile(r"([^\W\d_]{1,40})-[ \t\r]*\n\s*([^\W\d_]+)")
_CONTENT = re.compile(r"[^\W_]|[%$\u00a2-\u00a5\u20ac\u00b0]")


def plain_marks(text: str) -> str:
    """Straighten quotes and hyphens, one character for one, so that offsets hold."""
    return text.translate(_PLAIN_MARKS)


def plain_form(token: str) -> str:
    """Spell a token as the models know it."""
    if token.isalnum() and token.isascii():
        return _SHORT_FORMS.get(token, token)
    form = plain_marks(token).translate(_WITHOUT_INVISIBLE).strip() or token
    if form[0].isalpha():  # ligatures, and letters with a combining accent
        form = mend_hyphens(unicodedata.normalize("NFKC", form))
    form = "".join(form.split()).encode(errors="replace").decode()  # no lone surrogates
    return _SAME_TOKEN.get(form) or _SHORT_FORMS.get(form, form)


def _rejoined(parts: re.Match[str]) -> str:
    return ("" if is_one_word(parts[1], parts[2]) else "-").join(parts.groups())


def mend_hyphens(text: str) -> str:
    """Join the words that a hyphen breaks at the end of a line."""
    return _LINE_END_HYPHEN.sub(_rejoined, text)


def is_punctuation(token: str) -> bool:
    """Tell marks from words. Signs such as % and $ are read aloud, so they count as words."""
    return not _CONTENT.search(token)
