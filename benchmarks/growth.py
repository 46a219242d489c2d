"""How the time grows with ten times the input, and what `stats` takes on a million relations.

python benchmarks/growth.py GUM
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import crfdisc
from crfdisc.formats.saved_run import pack, write_run

RELATIONS = 1_000_000
DENSE = "we left because it rained and they stayed when it snowed but he came if she did".split()


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def growth(prose: str) -> None:
    parser, words = crfdisc.load(), prose.split(" ")
    parser("It is loaded now.")
    inputs = {
        "prose, 30,000 words": lambda n: " ".join((words * 2)[: 3_000 * n]),
        "no stops, dense with connectives, 30,000 words": lambda n: " ".join(DENSE * 175 * n),
        "one supplied sentence, 2,000 tokens": lambda n: crfdisc.Document.from_tokens(
            [(DENSE * 120)[: 200 * n]]
        ),
    }
    for name, make in inputs.items():
        # The tenth runs ten times, around the whole, so that drift slows both alike.
        times = [seconds(partial(parser, make(n))) for n in [1] * 5 + [10] + [1] * 5]
        whole, tenth = times.pop(5), sum(times) / 10
        print(f"{name}: {whole:.1f} s, {whole / tenth:.1f} times its tenth", flush=True)


def million(texts: list[str]) -> None:
    """Fill a run with real analyses, drawn again and again."""
    parser, generator, found = crfdisc.load(), random.Random(0), []
    parsing = seconds(lambda: found.extend(parser.pipe(texts)))
    packed, copies = list(map(pack, found)), RELATIONS / sum(map(len, found))
    drawn = enumerate(generator.choices(packed, k=round(copies * len(texts))))
    documents = (([str(n), x[1], None, f"group{n % 3}", *x[4:]], rows) for n, (x, rows) in drawn)
    with tempfile.TemporaryDirectory() as folder:
        write_run(run := Path(folder, "run.sqlite"), {}, documents)
        command = ["/usr/bin/time", "-f", "stats: %e s and %M kB", sys.executable, "-m", "crfdisc"]
        subprocess.run([*command, "stats", run], stdout=subprocess.DEVNULL, check=True)
    print(f"parsing a hundredth of that text: {parsing * copies / 100:.0f} s")


if __name__ == "__main__":
    dev = [gold.document.text for gold in crfdisc.read(sys.argv[1], split="dev")]
    growth("\n\n".join(dev))
    million(dev)
