"""Sense inventories: one spelling for each label, and mappings to coarser sets."""

from typing import Literal

Inventory = Literal["model", "conll", "level1", "level2"]

_BELOW_CLASS = {
    "Temporal": "Synchronous Asynchronous.Precedence Asynchronous.Succession",
    "Contingency": """Cause.Reason Cause.Result Cause.NegResult Cause+Belief.Reason+Belief
        Cause+Belief.Result+Belief Cause+SpeechAct.Reason+SpeechAct
        Cause+SpeechAct.Result+SpeechAct Condition.Arg#-as-cond Condition+SpeechAct
        Negative-condition.Arg#-as-negCond Negative-condition+SpeechAct Purpose.Arg#-as-goal""",
    "Comparison": """Concession.Arg#-as-denier Concession+SpeechAct.Arg2-as-denier+SpeechAct
        Contrast Similarity""",
    "Expansion": """Conjunction Disjunction Equivalence Exception.Arg#-as-excpt
        Instantiation.Arg#-as-instance Level-of-detail.Arg#-as-detail Manner.Arg#-as-manner
        Substitution.Arg#-as-subst""",
}
PDTB3 = frozenset(
    f"{top}.{rest.replace('#', number)}"
    for top, below in _BELOW_CLASS.items()
    for rest in below.split()
    for number in "12"
)

# Each CoNLL sense with the starts of the PDTB-2 and PDTB-3 labels that it takes in.
_CONLL_PREFIXES = {
    "Temporal.Asynchronous.Precedence": ("temporal.asynchronous.precedence",),
    "Temporal.Asynchronous.Succession": ("temporal.asynchronous.succession",),
    "Temporal.Synchrony": ("temporal.synchron",),
    "Contingency.Cause.Reason": (
        "contingency.cause.reason", "contingency.purpose.arg1", "contingency.pragmatic cause",
    ),
    "Contingency.Cause.Result": (
        "contingency.cause.result", "contingency.cause.negresult", "contingency.negative-cause",
        "contingency.purpose.arg2",
    ),
    "Contingency.Condition": ("contingency.condition", "contingency.pragmatic condition"),
    "Comparison.Contrast": ("comparison.contrast", "comparison.pragmatic contrast"),
    "Comparison.Concession": ("comparison.concession", "comparison.pragmatic concession"),
    "Expansion.Conjunction": ("expansion.conjunction", "expansion.list", "comparison.similarity"),
    "Expansion.Instantiation": ("expansion.instantiation",),
    "Expansion.Restatement": (
        "expansion.restatement", "expansion.equivalence", "expansion.level-of-detail",
        "expansion.manner",
    ),
    "Expansion.Alternative.Chosen alternative": (
        "expansion.alternative.chosen", "expansion.substitution",
    ),
    "Expansion.Alternative": (
        "expansion.alternative", "expansion.disjunction", "contingency.negative-condition",
    ),
    "Expansion.Exception": ("expansion.exception",),
    "EntRel": ("entrel",),
}  # fmt: skip
CONLL = frozenset(_CONLL_PREFIXES)

_MISSPELLINGS = {"cmparison": "comparison", "as-except": "as-excpt", " as condition": "-as-cond"}
_SPELLINGS = {
    ".".join(parts[:depth]).lower(): ".".join(parts[:depth])
    for parts in (sense.split(".") for sense in PDTB3 | CONLL | {"Hypophora", "NoRel"})
    for depth in (1, 2, 3)
}
KNOWN_SENSES = frozenset(_SPELLINGS.values())


def respell(sense: str) -> str:
    """Mend case, white space and known misspellings. Unknown labels stay as they are."""
    key = sense.strip().lower()
    for wrong, right in _MISSPELLINGS.items():
        key = key.replace(wrong, right)
    return _SPELLINGS.get(key, sense.strip())


def map_sense(sense: str, inventory: Inventory) -> str:
    """Map a sense into an inventory. One that has no CoNLL counterpart stays as it is.

    >>> map_sense("Expansion.Level-of-detail.Arg2-as-detail", "conll")
    'Expansion.Restatement'
    """
    if inventory == "model":
        return sense
    if inventory == "conll":
        key = sense.lower().replace("+belief", "").replace("+speechact", "")
        matches = (name for name, starts in _CONLL_PREFIXES.items() if key.startswith(starts))
        return next(matches, sense)
    return ".".join(sense.split(".")[: 1 if inventory == "level1" else 2])
