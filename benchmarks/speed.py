"""Speed, start-up time and peak memory of the command. Linux only; needs the `neural` extra.

python benchmarks/speed.py GUM [MODEL...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import onnx
import onnx.utils

import crfdisc
from crfdisc.core.brackets import write_brackets
from crfdisc.model.store import bundled_syntax
from crfdisc.neural.session import open_session
from crfdisc.syntax.parser import INPUTS

CORES = sorted(os.sched_getaffinity(0))
BIG_FILE_WORDS = 100_000


def run(*arguments: object, cores: int = 1) -> tuple[float, float]:
    """Return the seconds of one command, and the megabytes of its largest process."""
    with tempfile.NamedTemporaryFile("r") as report:
        pinned = ["taskset", "-c", ",".join(map(str, CORES[:cores]))]
        timed = ["/usr/bin/time", "-f", "%e %M", "-o", report.name]
        command = [*pinned, *timed, sys.executable, "-m", "crfdisc", *map(str, arguments)]
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        seconds, kilobytes = map(float, report.read().split())
    return seconds, kilobytes / 1000


def bare_encoder_seconds(documents: list[crfdisc.Document]) -> float:
    """Time the network without its tagging and parsing heads, on ready word pieces."""
    syntax = bundled_syntax()
    whole = onnx.load_from_string(syntax.network)
    encoder = onnx.utils.Extractor(whole).extract_model(INPUTS, ["vectors"])
    session = open_session(encoder.SerializeToString())
    sentences = ([token.text for token in s.tokens] for d in documents for s in d.sentences)
    feeds = [dict(zip(INPUTS, syntax.splitter(words), strict=True)) for words in sentences]
    start = time.perf_counter()
    for feed in feeds:
        session.run(None, feed)
    return time.perf_counter() - start


def write_inputs(documents: list[crfdisc.Document], folder: Path) -> None:
    """Save the documents as text and as trees, once and ten times over, and as one big file."""
    for document in documents:
        trees = "\n".join(write_brackets(s.parse) for s in document.sentences if s.parse)
        for kind, suffix, content in (("text", "txt", document.text), ("trees", "ptb", trees)):
            for copies in (1, 10):
                (folder / f"{kind}{copies}").mkdir(exist_ok=True)
                for copy in range(copies):
                    path = folder / f"{kind}{copies}" / f"{copy}-{document.id}.{suffix}"
                    path.write_text(content, encoding="utf-8")
    text = "\n\n".join(document.text for document in documents)
    copies = -(-BIG_FILE_WORDS // len(text.split()))
    (folder / "big.txt").write_text("\n\n".join([text] * copies), encoding="utf-8")


def main(gum: str, *models: str) -> None:
    documents = [gold.document for gold in crfdisc.read(gum, split="dev")]
    tokens = sum(len(document.tokens) for document in documents)
    samples = Path(__file__).parent.parent / "data"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(documents, folder)
        print("| input | options | jobs | size | seconds | tokens a second | of encoder | MB |")
        print("| --- | --- |" + " ---: |" * 6)
        runs = [(kind, "", j, c) for kind in ("text", "trees") for j in (1, 2) for c in (1, 10)]
        runs += [("text", "--all", 1, 10)]
        runs += [("trees", f"--model {model}", 1, 10) for model in ("clac", *models)]
        encoder_speed = 3 * tokens / bare_encoder_seconds(documents * 3)
        for kind, options, jobs, copies in runs:
            source = folder / f"{kind}{copies}"
            seconds, megabytes = run(
                "segment", source, *options.split(), "--jobs", jobs, cores=jobs
            )
            speed = copies * tokens / seconds
            print(
                f"| {kind} | {options} | {jobs} | {copies}x | {seconds:.1f} | {speed:,.0f} "
                f"| {speed / encoder_speed:.0%} | {megabytes:.0f} |",
                flush=True,
            )
        print(f"\n1x is {tokens:,} tokens. The bare encoder reads {encoder_speed:,.0f} a second.\n")
        tasks = {
            "first result, text": ["segment", samples / "sample.txt"],
            "first result, trees": ["segment", samples / "sample.ptb"],
            "first result, trees, clac": ["segment", samples / "sample.ptb", "--model", "clac"],
            f"one file of over {BIG_FILE_WORDS:,} words": ["segment", folder / "big.txt"],
            "training clac's explicit stages": [
                "train", gum, "--recipe", "clac", "--explicit-only", "-o", folder / "model",
            ],
        }  # fmt: skip
        print("| task, on one core | seconds | MB |\n| --- | ---: | ---: |")
        for task, arguments in tasks.items():
            print("| {} | {:.1f} | {:.0f} |".format(task, *run(*arguments)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
