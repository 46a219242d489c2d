"""Recipes: TOML files that give each stage its method, features and settings."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from crfdisc.core.errors import UsageError, unknown_name
from crfdisc.encoder.base import ROBERTA
from crfdisc.features.catalogue import BUILT_IN, GROUPS, Feature, FeatureSet
from crfdisc.formats.files import read_text
from crfdisc.learners.methods import CLASSIFIERS, learner_defaults
from crfdisc.stages.classifier import Settings
from crfdisc.stages.queries import QUERIES

RECIPES = Path(__file__).parent.parent / "recipes"
NON_EXPLICIT = ("links", "pairs", "pair_senses", "clauses")

Table = dict[str, Any]


class Section(NamedTuple):
    """What a stage's section may say: its class of candidate, its methods, and its own keys."""

    candidate: str
    methods: Collection[str]
    options: Table


_RANKING = ("ranker", "logistic", "c45", "cart")
SECTIONS = {
    "connectives": Section(
        "Connective",
        CLASSIFIERS,
        {"learn_candidates": False, "threshold": 0.5, "subordinator_threshold": 0.0},
    ),
    "position": Section("Connective", CLASSIFIERS, {}),
    "segmenter": Section("Constituent", ("crf", "rules", *CLASSIFIERS), {}),
    "ranker": Section("Arguments", _RANKING, {"proposals": 10}),
    "antecedent": Section("Arguments", _RANKING, {}),
    "attributions": Section("Report", ("rules", *CLASSIFIERS), {"threshold": 0.5}),
    "trimmer": Section(
        "Piece",
        CLASSIFIERS,
        {
            "threshold": 0.7,
            "set_off_only": False,
            "learn_attributions": False,
            "phrases_only": False,
            "derived": False,
        },
    ),
    "senses": Section("Arguments", CLASSIFIERS, {}),
    "links": Section("Pair", _RANKING, {}),
    "pairs": Section(
        "Pair", CLASSIFIERS, {"threshold": 0.5, "across_paragraphs": False, "altlex": False}
    ),
    "pair_senses": Section(
        "Pair", CLASSIFIERS, {"coarse": False, "add_explicit": False, "balance": False}
    ),
    "clauses": Section("Connective", CLASSIFIERS, {"threshold": 0.5}),
}
_TRAINING = {"reparse": False, "calibrate": False, "vectors": "", "clusters": ""}
_SHARES = dict.fromkeys([*QUERIES, "ranker"], 0.5)
_ENCODER: Table = {"base": ROBERTA, "layers": 10, "adapted": 6, "epochs": 6, **_SHARES}
_OTHER_SECTIONS = ("training", "encoder")
_REQUIRED = ("connectives", "segmenter", "senses")
_BELOW_ONE = ("threshold", "subordinator_threshold", "confidence", "dropout", *_SHARES)
_MAY_BE_ZERO = ("threshold", "subordinator_threshold", "dropout", "c1", "c2")


@dataclass(frozen=True)
class Recipe:
    """A checked recipe. `table` is its TOML with `extends` resolved; `encoder` may be empty."""

    name: str
    table: Table
    stages: Mapping[str, Settings] = field(repr=False)
    training: Table = field(repr=False)
    encoder: Table = field(repr=False)

    @property
    def uses_encoder(self) -> bool:
        return any(settings.features.uses_encoder for settings in self.stages.values())

    def uses(self, feature: str) -> bool:
        return any(feature in stage.features.built_in for stage in self.stages.values())


RecipeSource = str | PathLike[str] | Mapping[str, Any]


def load_recipe(
    source: RecipeSource, features: Iterable[Feature] = (), *, explicit_only: bool = False
) -> Recipe:
    """Read a shipped recipe by name, a TOML file, or a mapping laid out like one."""
    label = "recipe" if isinstance(source, Mapping) else str(source)
    named: dict[str, set[str]] = defaultdict(set)
    table = _resolve(source, Path(), 0, named)
    if explicit_only:
        table = {key: value for key, value in table.items() if key not in NON_EXPLICIT}
    try:
        own = tuple(features)
        stages = {
            key: _settings(key, table[key], own, named[key]) for key in SECTIONS if key in table
        }
        training = _checked("training", table.get("training", {}), _TRAINING)
        encoder = (
            _ENCODER | _checked("encoder", table["encoder"], _ENCODER) if "encoder" in table else {}
        )
        if encoder and encoder["adapted"] > encoder["layers"]:
            raise UsageError("[encoder] adapted must be at most its layers")
        _check_whole(stages)
    except UsageError as error:
        raise UsageError(f"{label}: {error}") from error
    return Recipe(Path(label).stem, table, stages, _TRAINING | training, encoder)


def _resolve(source: RecipeSource, folder: Path, depth: int, named: dict[str, set[str]]) -> Table:
    """Lay a recipe over the one that it extends. `named` gains the features that the user wrote."""
    if isinstance(source, Mapping):
        label, table = "recipe", _lower_keys(source)
    else:
        path = _locate(str(source), folder)
        label, folder, table = str(path), path.parent, _lower_keys(_read_toml(path))
    if depth > 10:
        raise UsageError(f"{label}: recipes extend one another in a circle; remove an 'extends'")
    try:
        base = _locate(str(table.pop("extends")), folder) if "extends" in table else None
    except UsageError as error:
        raise UsageError(f"{label}: extends an {error}") from error
    merged = _resolve(base.resolve(), folder, depth + 1, named) if base else {}
    for key, section in table.items():
        if key not in SECTIONS and key not in _OTHER_SECTIONS:
            raise UsageError(
                f"{label}: {unknown_name('section', key, [*SECTIONS, *_OTHER_SECTIONS, 'extends'])}"
            )
        if section is False:
            merged.pop(key, None)
        elif isinstance(section, Mapping):
            if Path(label).parent.resolve() != RECIPES.resolve():
                named[key].update(re.findall(r"\w+", str(list(section.values()))))
            merged[key] = _overlay(merged.get(key, {}), _with_paths(_lower_keys(section), folder))
        else:
            raise UsageError(f"{label}: write '{key}' as a [{key}] section, or {key} = false")
    return merged


def _overlay(base: Table, section: Table) -> Table:
    if section.get("method", base.get("method")) != base.get("method"):
        stale = learner_defaults(str(base.get("method")))
        base = {key: value for key, value in base.items() if key not in stale}
    merged = base | section
    if isinstance(added := merged.get("add_features"), list):
        merged["features"] = [*merged.get("features", []), *added]
        del merged["add_features"]
    return merged


def _with_paths(section: Table, folder: Path) -> Table:
    """Look for the files that a recipe names beside that recipe."""
    named = {key: section[key] for key in ("vectors", "clusters") if section.get(key)}
    if section.get("base") and (folder / str(section["base"])).is_dir():  # else a name on the hub
        named["base"] = (folder / section["base"]).resolve()
    return section | {key: str(folder / Path(str(x)).expanduser()) for key, x in named.items()}


def _lower_keys(table: Mapping[str, Any]) -> Table:
    return {key.lower(): value for key, value in table.items()}


def _locate(name: str, folder: Path) -> Path:
    shipped = {path.stem: path for path in RECIPES.glob("*.toml")}
    if name.lower() in shipped:
        return shipped[name.lower()]
    if not (folder / name).is_file() and not Path(name).suffix:
        raise unknown_name("recipe", name, shipped)
    return folder / name


def _read_toml(path: Path) -> Table:
    try:
        return tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(
            f"{path}: not valid TOML: {error}; mend it, using straight quotes"
        ) from error


def _settings(stage: str, section: Table, own: Sequence[Feature], named: set[str]) -> Settings:
    candidate, methods, defaults = SECTIONS[stage]
    method = str(section.get("method", "")).lower()
    if method not in methods:
        raise unknown_name(f"[{stage}] method", method, methods)
    tunable = learner_defaults(method)
    allowed = {"method": "", "features": [], "add_features": [], **defaults, **tunable}
    values = _checked(stage, section, allowed)
    names = [] if method == "rules" else [str(name) for name in values.get("features", [])]
    if not names and method != "rules":
        raise UsageError(f'[{stage}] has no features; list some, as in features = ["connective"]')
    # A function of the user's never takes over a name that only a shipped recipe wrote.
    ours = BUILT_IN[candidate].keys() | GROUPS[candidate].keys()
    usable = [each for each in own if each.__name__ in named or each.__name__ not in ours]
    features = FeatureSet.choose(candidate, names, usable)
    if features.uses_encoder and method in ("c45", "cart", "crf", "majority", "convnet"):
        # So that a recipe can extend the default with another method and nothing more.
        features = features.without_vectors()
    return Settings(
        method,
        features,
        options={key: values.get(key, default) for key, default in defaults.items()},
        learner={key: values[key] for key in tunable if key in values},
    )


def _checked(stage: str, section: Table, defaults: Table) -> Table:
    for key, value in section.items():
        if key not in defaults:
            raise unknown_name(f"[{stage}] key", key, defaults)
        wanted = type(defaults[key])
        if type(value) is not wanted and (wanted, type(value)) != (float, int):
            kind = {bool: "true or false", int: "a whole number", float: "a number", list: "a list"}
            raise UsageError(f"[{stage}] {key} must be {kind.get(wanted, 'text in quotes')}")
        if wanted in (int, float):
            lowest = value >= 0 if key in _MAY_BE_ZERO else value > 0
            if not lowest or not value < (1 if key in _BELOW_ONE else float("inf")):
                limit = " and below 1" if key in _BELOW_ONE else ""
                raise UsageError(f"[{stage}] {key} must be positive{limit}, not {value}")
    return section


def _check_whole(stages: Mapping[str, Settings]) -> None:
    needed = _REQUIRED + (
        ("pairs", "pair_senses") if {"pairs", "pair_senses"} & set(stages) else ()
    )
    for stage in needed:
        if stage not in stages:
            raise UsageError(f'no [{stage}] section; add one, or start with extends = "default"')
