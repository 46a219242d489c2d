"""Penn Treebank bracket notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from crfdisc.core.errors import InputError
from crfdisc.core.limits import MAX_CHARACTERS, MAX_SENTENCE_TOKENS, check_length, check_sentence
from crfdisc.core.tree import Bracket, Parse

MAX_DEPTH = 400

_ROOT_LABELS = {"", "ROOT", "TOP", "S1"}
_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    r"\/": "/", r"\*": "*", "-BSL-": "\\",
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)), re.IGNORECASE)
# ASCII, because a no-break space may sit inside a word.
_ITEM = re.compile(
    r"\(\s*+(?P<tag>[^\s()]++)\s++(?P<word>[^\s()]++)\s*+\)"
    r"|\(\s*+(?P<label>[^\s()]*+)"
    r"|(?P<close>\))"
    r"|(?P<stray>[^()\s][^()\n]*+)",
    re.ASCII,
)
_TREE_START = re.compile(r"\(\s*+[\w=-]*+\s*+\(")
_WORD = re.compile(r"(?<!-NONE-)\s([^\s()]++)\)")
_FUNCTION_TAGS = re.compile(r"(?<=\w)[-=|].*")


@dataclass(slots=True)
class _Phrase:
    label: str
    start: int
    offset: int
    end: int = 0


def unescape(word: str) -> str:
    """Undo the Treebank's escapes: `-LRB-` becomes `(`."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0].upper()], word)


def escape(word: str) -> str:
    return re.sub(r"\s", "_", word.replace("(", "-LRB-").replace(")", "-RRB-"), flags=re.ASCII)


def as_leaf(word: str) -> str:
    """Spell a word so that nltk reads it back. To nltk, a backslash escapes a bracket."""
    return re.sub(r"\\$", "-BSL-", escape(word))


def read_brackets(text: str, source: str) -> Iterator[Parse]:
    """Yield each tree without its traces and function tags. A failed parse has no words.

    Lines between trees, such as a title or a comment, are passed over, as is a number
    before a tree.
    """

    def problem(offset: int, message: str) -> InputError:
        return InputError(f"{source}:{text.count(chr(10), 0, offset) + 1}: {message}")

    words: list[str] = []
    tags: list[str] = []
    phrases: list[_Phrase] = []
    stack: list[_Phrase] = []
    position = 0
    while item := _ITEM.search(text, position):
        position, kind = item.end(), item.lastgroup
        if kind == "stray":
            if stack:
                word = item[0].split()[0][:30]
                raise problem(item.start(), f"'{word}' has no tag; write each word as (TAG word)")
            if item[0][0] in "#%;" or not _TREE_START.match(text, position):
                position = text.find("\n", position) % (len(text) + 1)
            continue
        if kind == "label":
            stack.append(_Phrase(item["label"], len(words), item.start()))
            phrases.append(stack[-1])
            if len(stack) > MAX_DEPTH:
                raise problem(
                    stack[0].offset,
                    f"the tree nests over {MAX_DEPTH} deep; split it or close its brackets",
                )
        elif kind == "close":
            if not stack:
                raise problem(item.start(), "')' closes nothing; remove it or add its '('")
            stack.pop().end = len(words)
        elif (tag := item["tag"].upper()) != "-NONE-":
            words.append(unescape(item["word"]))
            tags.append(tag)
            if len(words) > MAX_SENTENCE_TOKENS:
                check_sentence(len(words), str(problem(stack[0].offset, "this tree")))
        if not stack:
            yield Parse(words, tags, _brackets(phrases))
            words, tags, phrases = [], [], []
    if stack:
        raise problem(stack[0].offset, "this tree is never closed; add the missing ')'")


def check_text_length(trees: str, source: str) -> None:
    """Refuse a file whose words pass the limit, without building its trees."""
    if len(trees) > MAX_CHARACTERS:
        for length in accumulate(len(word[0]) - 1 for word in _WORD.finditer(trees)):
            check_length(length - 1, source)


def _brackets(phrases: list[_Phrase]) -> list[Bracket]:
    brackets: list[Bracket] = []
    for phrase in phrases:
        label = _FUNCTION_TAGS.sub("", phrase.label).upper()
        bracket = Bracket(phrase.start, phrase.end, label)
        # Removing a trace can leave a phrase empty, or alone under its like.
        if phrase.end > phrase.start and label not in _ROOT_LABELS and [bracket] != brackets[-1:]:
            brackets.append(bracket)
    return brackets


def write_brackets(parse: Parse, root: str = "ROOT") -> str:
    """Write one tree on one line."""
    items = [f"({tag} {escape(word)})" for word, tag in zip(parse.words, parse.tags, strict=True)]
    for start, end, label in reversed(parse.brackets):
        items[start] = f"({label} {items[start]}"
        items[end - 1] += ")"
    return f"({root} {' '.join(items)})"


def nltk_notation(tree: Any) -> str:
    """Write an nltk tree as brackets. Its own `str` recurses, and leaves brackets unescaped."""
    items, pending = [], [tree]
    while pending:
        item = pending.pop()
        if item is None:
            items.append(")")
        elif isinstance(item, str):
            items.append(escape(item))
        else:
            items.append(f"({escape(str(item.label()))}")
            pending += [None, *reversed(item)]
    return " ".join(items)
