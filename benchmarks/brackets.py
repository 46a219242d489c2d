"""The share of relations with an unbalanced bracket, in the .txt files under each folder.

python benchmarks/brackets.py FOLDER...
"""

import sys
from pathlib import Path

import crfdisc

PAIRS = ("()", "[]", "{}", "\u201c\u201d")


def is_unbalanced(text: str) -> bool:
    return any(text.count(a) != text.count(b) for a, b in PAIRS) or text.count('"') % 2 == 1


for folder in sys.argv[1:]:
    texts = (crfdisc.read(path)[0] for path in sorted(Path(folder).rglob("*.txt")))
    found = [relation for text in texts for relation in crfdisc.segment(text)]
    bad = sum(is_unbalanced(x.arg1.text) or is_unbalanced(x.arg2.text) for x in found)
    print(f"{folder}: {bad} of {len(found)} relations, {bad / len(found):.1%}")
