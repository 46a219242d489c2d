"""Count the cases of a JSON Lines file whose connective and arguments come out right.

python benchmarks/hard_text.py CASES.jsonl
"""

import json
import sys
from pathlib import Path

import crfdisc

PARTS = ("connective", "arg1", "arg2")


def letters(text: object) -> str:
    return "".join(filter(str.isalnum, str(text)))


def main(path: str) -> None:
    cases = list(map(json.loads, Path(path).read_text(encoding="utf-8").splitlines()))
    right = 0
    for case in cases:
        found = [[getattr(each, part) for part in PARTS] for each in crfdisc.segment(case["text"])]
        if [letters(case[part]) for part in PARTS] in [list(map(letters, x)) for x in found]:
            right += 1
        else:
            print(f"{case['kind']}: {case['text'][:90]!r}\n    {str(found)[:300]}")
    print(f"{right} of {len(cases)} are right")


if __name__ == "__main__":
    main(*sys.argv[1:])
