"""A small generated corpus in GUM's layout, regular enough for every learner to master."""

import random

from crfdisc import Document

NOUNS = ["baker", "pilot", "tailor", "farmer", "nurse", "judge"]
VERBS = ["left", "smiled", "waited", "slept", "sang", "paid"]
REASON = "Contingency.Cause.Reason"

# Each tree, with the sense and the 1-based token ranges of
# connective, Arg1 and Arg2. An Arg1 of None is the previous sentence.
PATTERNS = [
    ("(S {np} (VP {v} (SBAR (IN because) {s})) (. .))", REASON, (4, 4), (1, 3), (5, 8)),
    (
        "(S (SBAR (IN If) {s}) (, ,) {np} (VP {v}) (. .))",
        "Contingency.Condition.Arg2-as-cond",
        (1, 1),
        (6, 9),
        (2, 5),
    ),
    ("(S (S {np} (VP {v})) (CC and) {s} (. .))", "Expansion.Conjunction", (4, 4), (1, 3), (5, 8)),
    (
        "(S (ADVP (RB However)) (, ,) {np} (VP {v}) (. .))",
        "Comparison.Contrast",
        (1, 1),
        None,
        (3, 6),
    ),
    ("(S (NP {np} (CC and) (NP (PRP I))) (VP {v}) (. .))", "EntRel", None, None, (1, 6)),
    ("(S (NP (PRP We)) (VP {v} (NP (NN today))) (. .))", REASON, None, None, (1, 4)),
    ("(FRAG {np} (. .))", None, None, None, None),
]


def fill(pattern, generator):
    def noun():
        return f"(NP (DT the) (NN {generator.choice(NOUNS)}))"

    def verb():
        return f"(VBD {generator.choice(VERBS)})"

    return f"(ROOT {pattern.format(np=noun(), v=verb(), s=f'(S {noun()} (VP {verb()}))')})"


def document_files(name, sentences=24):
    """Return the texts of one document's CoNLL-U and tree files."""
    generator = random.Random(name)
    lines, trees, offset, previous = [f"# newdoc id = {name}"], [], 0, None
    for number in range(1, sentences + 1):
        pattern, sense, connective, arg1, arg2 = generator.choice(
            PATTERNS if previous else PATTERNS[:3]
        )
        trees.append(fill(pattern, generator))
        words = [token.text for token in Document.from_trees(trees[-1]).tokens]
        misc = [
            f"Discourse=joint-list:{number}->{number - 1}:0:_" if previous else "Discourse=ROOT:1:0"
        ]
        if sense:
            kind = "Explicit" if connective else "EntRel" if sense == "EntRel" else "Implicit"
            signal, first, second = (
                x and f"{x[0] + offset}-{x[1] + offset}" for x in (connective, arg1, arg2)
            )
            misc.append(f"PDTB={kind}:{sense}:_:{signal or '_'}:{first or previous}:{second}")
        lines += ["# newpar"] * (number % 8 == 1) + [f"# text = {' '.join(words)}"]
        for n, word in enumerate(words, 1):
            lines.append("\t".join([str(n), word, *"_" * 7, "|".join(misc) if n == 1 else "_"]))
        lines.append("")
        previous, offset = f"{offset + 1}-{offset + len(words)}", offset + len(words)
    return "\n".join(lines) + "\n", "\n\n".join(trees)


def write_gum(folder):
    splits = {
        "train": [f"GUM_{genre}_{n}" for genre in ("news", "fiction") for n in range(6)],
        "dev": [f"GUM_news_dev{n}" for n in range(5)],
        "test": ["GUM_news_test"],
    }
    (folder / "dep").mkdir(parents=True)
    (folder / "const").mkdir()
    for name in (name for names in splits.values() for name in names):
        dep, const = document_files(name)
        (folder / "dep" / f"{name}.conllu").write_text(dep)
        (folder / "const" / f"{name}.ptb").write_text(const)
    sections = (
        f"## {split}\n" + "".join(f"  * {x}\n" for x in names) for split, names in splits.items()
    )
    (folder / "splits.md").write_text("\n".join(sections))
    return folder
