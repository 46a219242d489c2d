"""Speed on one core, as ratios from one run. Linux only; needs the `neural` and `large` extras.

python benchmarks/speed.py GUM [OTHER_CHECKOUT]

Each contender is a process of its own. They take turns on each document, in a random
order, so that a machine whose speed drifts slows them all alike.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

import onnx
import onnx.utils

import crfdisc
from crfdisc.core.brackets import write_brackets
from crfdisc.model.store import bundled_syntax
from crfdisc.neural.session import open_session
from crfdisc.syntax.parser import INPUTS

HERE = Path(__file__).parent.parent
# It uses only the public interface, so that it runs in any release.
WORKER = r"""
import json, re, sys, time
import crfdisc

model, kind, options = json.loads(sys.argv[1])
parser = crfdisc.load(model)
for given in map(json.loads, sys.stdin):
    start = time.perf_counter()
    parser(given["text"] if kind == "text" else crfdisc.Document.from_trees(given[kind]), **options)
    seconds = time.perf_counter() - start
    peak = re.search(r"VmHWM:\s*(\d+)", open("/proc/self/status").read())[1]
    print(seconds, int(peak) / 1000, flush=True)
"""
FIRST = {"text": "We left because it rained.", "trees": ["(S (NP (PRP We)) (VP (VBD left)))"]}


class Contender:
    def __init__(self, model: str, kind: str, checkout: Path = HERE, **options: bool) -> None:
        start = time.perf_counter()
        self._process = subprocess.Popen(
            [sys.executable, "-c", WORKER, json.dumps([model, kind, options])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=checkout,
            text=True,
        )
        self.read(FIRST)
        self.start_up = time.perf_counter() - start

    def read(self, document: dict) -> float:
        print(json.dumps(document), file=self._process.stdin, flush=True)
        seconds, self.megabytes = map(float, self._process.stdout.readline().split())
        return seconds


class BareEncoder:
    """The syntactic network without its tagging and parsing heads, on ready word pieces."""

    def __init__(self) -> None:
        self._syntax = bundled_syntax()
        whole = onnx.load_from_string(self._syntax.network)
        encoder = onnx.utils.Extractor(whole).extract_model(INPUTS, ["vectors"])
        self._session = open_session(encoder.SerializeToString())

    def read(self, document: crfdisc.Document) -> float:
        sentences = ([token.text for token in each.tokens] for each in document.sentences)
        feeds = [dict(zip(INPUTS, self._syntax.splitter(x), strict=True)) for x in sentences]
        start = time.perf_counter()
        for feed in feeds:
            self._session.run(None, feed)
        return time.perf_counter() - start


def main(gum: str, other: str | None = None) -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # an older release does not set it
    contenders = {
        "`default`, text": Contender("default", "text"),
        "`default`, text, `--all`": Contender("default", "text", non_explicit=True),
        "`default`, trees": Contender("default", "trees"),
        "`clac`, trees": Contender("clac", "trees"),
        "`large`, text": Contender("large", "text"),
    }
    if other:
        contenders[f"`default` in {other}, text"] = Contender("default", "text", Path(other))
    encoder, bare, tokens = BareEncoder(), 0.0, 0
    seconds = dict.fromkeys(contenders, 0.0)
    for document in (gold.document for gold in crfdisc.read(gum, split="dev")):
        trees = [write_brackets(each.parse) for each in document.sentences if each.parse]
        tokens, bare = tokens + len(document.tokens), bare + encoder.read(document)
        for name in random.sample(list(contenders), len(contenders)):
            seconds[name] += contenders[name].read({"text": document.text, "trees": trees})
    usual = seconds["`default`, text"]
    print("| model and input | speed | seconds to the first result | MB |\n| --- |" + " ---: |" * 3)
    print(f"| the bare encoder | {usual / bare:.2f} | | |")
    for name, each in contenders.items():
        print(
            f"| {name} | {usual / seconds[name]:.2f} | {each.start_up:.1f} | {each.megabytes:.0f} |"
        )
    print(f"\nA speed of 1 was {tokens / usual:,.0f} tokens a second.")


if __name__ == "__main__":
    main(*sys.argv[1:])
