"""Splitting text into tokens in GUM's conventions: clitics and most hyphens stand alone."""

import re
from collections.abc import Iterator

from crfdisc.core.document import Token
from crfdisc.core.words import plain_marks

TITLES = frozenset(
    """adm capt cf col dr e.g fr gen gov hon i.e lt maj messrs mr mrs ms mt pres prof rep rev
    sen sgt st v viz vs""".split()
)
"""Abbreviations that never end a sentence."""
_ABBREVIATIONS = TITLES | frozenset(
    """al approx apr assn aug ave blvd bros ca co corp dec dept eds eq esp etc feb figs ft inc
    jan jr jul jun lb lbs ltd nov oct oz ph.d pp rd sep sept sq sr tbsp tsp univ vol
    vols""".split()
)
_BEFORE_NUMBERS = "no|nos|fig|art|ch|sec|mar|ed|est|ref|min|max"
_PREFIXES = """a|ante|anti|bi|co|counter|cross|de|e|eco|ex|inter|intra|macro|micro|mid|mini|mis
    |multi|neo|non|over|pan|para|peri|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|ultra|un
    |uni|vice|x"""
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u00ad])"
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))(?![^\W_])"

# Every repeat is bounded or possessive, so matching is linear in the text.
_TOKEN = re.compile(
    rf"""
    (?:https?://|www\.)[^\s<>"()\[\]]{{0,2000}}[\w/=]
    | [\w.+-]{{1,64}}+@[\w-]{{1,64}}+(?:\.[\w-]{{1,64}}+)++
    | [a-z0-9]{{1,64}}+\.(?:com|org|net|edu|gov)\b
    | (?:{"|".join(map(re.escape, sorted(_ABBREVIATIONS)))})\.(?!\.)
    | (?:{_BEFORE_NUMBERS})\.(?=\s*+\d)
    | (?:[a-z]\.){{2,8}}+
    | (?-i:[A-HJ-Zbcdp])\.(?=\s++[\w(])
    | \d++(?:[.,:]\d++)++
    | \d{{1,4}}+(?:/\d{{1,4}}+){{1,2}}+
    | \d{{4}}'s\b | '\d\ds?\b
    | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
    | (?<=\w){_CLITIC}
    | '(?:em|cause|til)\b
    | (?:(?:{_PREFIXES})-\n?(?=[a-z]))?
      (?:(?!{_CLITIC})(?:{_LETTER}|(?<=[a-z])['&_](?=[a-z])))++
    | \.{{2,}}+ | [?!]++ | -{{2,}}+ | ''  | [=*#_~]++
    | [:;]-?[()](?!\S)(?<=\s..)
    | [\U0001f1e6-\U0001f1ff]{{2}}
    | [^\s\u200b\ufeff](?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d\S)*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most of a text is plain words, which need none of the above.
_PLAIN = re.compile(
    r"(?P<word>(?!cannot|gonna|wanna|gotta)[a-z]++(?=[\s,]))|[^\s\u200b\ufeff]", re.IGNORECASE
)


def tokenise(text: str) -> Iterator[Token]:
    """Yield the tokens, whose offsets index `text`.

    >>> [token.text for token in tokenise("Dr. Lee didn't pay $3.50.")]
    ['Dr.', 'Lee', 'did', "n't", 'pay', '$', '3.50', '.']
    """
    plain, end = plain_marks(text), 0
    while found := _PLAIN.search(plain, end):
        start, end = (
            found if found["word"] else _TOKEN.match(plain, found.start()) or found
        ).span()
        yield Token(text[start:end], start, end)
