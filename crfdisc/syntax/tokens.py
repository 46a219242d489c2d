"""Splitting text into tokens in GUM's conventions: clitics and most hyphens stand alone."""

import re
from collections.abc import Iterator

from crfdisc.core.document import Token
from crfdisc.core.vocabulary import is_one_word
from crfdisc.core.words import INVISIBLE, plain_marks

TITLES = frozenset(
    """adm capt cf col dr e.g fr gen gov hon i.e lt maj messrs mr mrs ms mt pres prof rep rev
    sen sgt st v viz vs""".split()
)
"""Abbreviations that never end a sentence."""
ABBREVIATIONS = TITLES | frozenset(
    """al approx apr assn aug ave blvd bros ca co corp dec dept eds eq esp etc feb figs ft inc
    jan jr jul jun lb lbs ltd nov oct oz ph.d pp rd sep sept sq sr tbsp tsp univ vol
    vols""".split()
)
_PREFIXES = """a|ante|anti|bi|co|counter|cross|de|e|eco|ex|inter|intra|macro|micro|mid|mini|mis
    |multi|neo|non|over|pan|para|peri|post|pre|pro|pseudo|quasi|re|semi|sub|super|tri|ultra|un
    |uni|vice|x"""
_LETTER = r"(?:[^\W_]|[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0963])"
_JOINER = rf"(?<=[a-z])['&_](?=[a-z])|[{INVISIBLE}]++(?=[^\W_])|\u00ad\s++(?=[^\W_])"
_LINE_END = r"(?:[ \t]*+\r?\n[ \t]*+)"
_CLITIC = r"(?:n't|'(?:s|m|d|re|ve|ll))(?![^\W_])"

# Every repeat is bounded or possessive, so matching is linear in the text.
_TOKEN = re.compile(
    rf"""
    (?:https?://|www\.)[^\s<>"()\[\]]{{0,2000}}[\w/=]
    | [\w.+-]{{1,64}}+@[\w-]{{1,64}}+(?:\.[\w-]{{1,64}}+)++
    | [a-z0-9]{{1,64}}+\.(?:com|org|net|edu|gov)\b
    | (?:{"|".join(map(re.escape, sorted(ABBREVIATIONS)))})\.(?!\.)
    | (?-i:(?:[A-Z][a-z]{{0,3}}+\.){{2,4}}+)(?!\w) | (?:[a-z]\.){{2,8}}+ | (?:b/c|w/o)\b
    | \d++(?:[.,:]\d++)++
    | \d{{1,4}}+(?:/\d{{1,4}}+){{1,2}}+
    | \d{{4}}'s\b | '\d\ds?\b
    | can(?=not\b) | (?:gon|wan)(?=na\b) | got(?=ta\b)
    | (?<=\w){_CLITIC}
    | '(?:em|cause|til)\b
    | (?:(?:{_PREFIXES})-{_LINE_END}?(?=[a-z]))?
      (?:(?!{_CLITIC})(?:{_LETTER}|{_JOINER}))++
    | \.(?:[ \u00a0]\.){{2,3}}+(?![.\w]) | \.{{2,}}+ | [?!]++ | -{{2,}}+ | ''  | [=*#_~]++
    | [:;]-?[()DP](?!\S)(?<=\s..)
    | [\U0001f1e6-\U0001f1ff]{{2}}
    | \S(?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d\S)*+
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Most of a text is plain words, which need none of the above.
_PLAIN = re.compile(
    rf"(?P<word>(?!cannot|gonna|wanna|gotta)[a-z]++(?=[\s,]))|[^\s{INVISIBLE}]", re.IGNORECASE
)
_REST_OF_WORD = re.compile(rf"-{_LINE_END}([^\W\d_]++)")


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
        rest = plain[end : end + 1] == "-" and _REST_OF_WORD.match(plain, end)
        if rest and plain[start:end].isalpha() and is_one_word(plain[start:end], rest[1]):
            end = rest.end()
        yield Token(text[start:end], start, end)
