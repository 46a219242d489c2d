"""Naming features: which exist for each kind of candidate, and sets of them chosen by name."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from operator import itemgetter
from typing import Any

import numpy as np

from crfdisc.core.errors import UsageError, unknown_name
from crfdisc.features import arguments, connective, constituent, pair, piece, report

Feature = Callable[[Any], Any]
"""A function from a candidate to a string, a number, a list of strings or a vector."""
Groups = Mapping[str, Sequence[Feature]]

CONJUNCTION = "*"


def _of_its_connective(feature: Feature) -> Feature:
    @functools.wraps(feature)
    def shared(candidate: Any) -> Any:
        memo = candidate.connective.memo
        if feature not in memo:
            memo[feature] = feature(candidate.connective)
        return memo[feature]

    return shared


def _joined(*tables: Mapping[str, Any]) -> Groups:
    return {name: list(group) for table in tables for name, group in table.items()}


_CONNECTIVE = _joined(connective.GROUPS)
_INHERITED = {name: list(map(_of_its_connective, group)) for name, group in _CONNECTIVE.items()}
GROUPS: Mapping[str, Groups] = {
    "Connective": _CONNECTIVE,
    "Constituent": _joined(_INHERITED, constituent.GROUPS),
    "Arguments": _joined(_INHERITED, pair.GROUPS, arguments.GROUPS),
    "Piece": _joined(piece.GROUPS),
    "Pair": _joined(pair.GROUPS),
    "Report": _joined(report.GROUPS),
}
"""The feature groups for each class of candidate."""
BUILT_IN = {
    kind: {feature.__name__: feature for group in groups.values() for feature in group}
    for kind, groups in GROUPS.items()
}
_ENCODER_FEATURES = {
    feature.__name__
    for groups in GROUPS.values()
    for name, group in groups.items()
    if name.endswith("_vectors")
    for feature in group
}


def parts_of(name: str) -> list[str]:
    return [part.strip() for part in name.split(CONJUNCTION)]


def expand(kind: str, name: str, own: Iterable[Feature] = ()) -> list[str]:
    """Spell out groups: `side * lexical` is `side` conjoined with each lexical feature."""
    taken = {feature.__name__ for feature in own}
    groups = {group: members for group, members in GROUPS[kind].items() if group not in taken}
    choices = [
        [feature.__name__ for feature in groups[part]] if part in groups else [part]
        for part in parts_of(name)
    ]
    return [CONJUNCTION.join(dict.fromkeys(parts)) for parts in product(*choices)]


@dataclass(frozen=True)
class FeatureSet:
    """Chosen features for one class of candidate. `own` holds the user's functions."""

    kind: str
    names: tuple[str, ...]
    own: tuple[Feature, ...] = ()

    @classmethod
    def choose(cls, kind: str, names: Iterable[str], own: Iterable[Feature] = ()) -> FeatureSet:
        """Resolve names of features, groups and conjunctions.

        The user's function wins over a feature or group of its name, so that one added in a
        later release cannot break a recipe.
        """
        supplied = {feature.__name__: feature for feature in own}
        spelt = (each for name in names for each in expand(kind, name, supplied.values()))
        expanded = tuple(dict.fromkeys(spelt))
        used = dict.fromkeys(part for name in expanded for part in parts_of(name))
        for part in used:
            if part not in supplied and part not in BUILT_IN[kind]:
                raise unknown_name("feature", part, [*BUILT_IN[kind], *GROUPS[kind], *supplied])
        return cls(kind, expanded, tuple(supplied[part] for part in used if part in supplied))

    def __reduce__(self) -> tuple[Any, ...]:
        return FeatureSet, (self.kind, self.names, self.own)

    @functools.cached_property
    def _functions(self) -> dict[str, Feature]:
        known = BUILT_IN[self.kind] | {feature.__name__: _checked(feature) for feature in self.own}
        return {part: known[part] for name in self.names for part in parts_of(name)}

    @functools.cached_property
    def _conjunctions(self) -> list[tuple[str, Callable[[dict[str, Any]], Any]]]:
        return [(name, itemgetter(*parts_of(name))) for name in self.names if CONJUNCTION in name]

    @functools.cached_property
    def _only_conjoined(self) -> set[str]:
        return set(self._functions) - set(self.names)

    @property
    def built_in(self) -> set[str]:
        """The names of our own features that this set computes."""
        return set(self._functions) - {feature.__name__ for feature in self.own}

    @property
    def uses_encoder(self) -> bool:
        return not _ENCODER_FEATURES.isdisjoint(self.built_in)

    def without_vectors(self) -> FeatureSet:
        vectors = _ENCODER_FEATURES & self.built_in
        names = (name for name in self.names if vectors.isdisjoint(parts_of(name)))
        return FeatureSet(self.kind, tuple(names), self.own)

    def row(self, candidate: Any) -> dict[str, Any]:
        """Compute each function once, and conjoin."""
        values = {name: function(candidate) for name, function in self._functions.items()}
        for name, parts in self._conjunctions:
            try:
                values[name] = "|".join(parts(values))
            except TypeError:
                choices = [x if isinstance(x, list) else [str(x)] for x in parts(values)]
                values[name] = list(map("|".join, product(*choices)))
        for name in self._only_conjoined:
            del values[name]
        return values


def _checked(feature: Feature) -> Feature:
    """Catch a wrong return type here, where native libraries would fail obscurely."""

    def checked(candidate: Any) -> Any:
        value = feature(candidate)
        if isinstance(value, bool | np.bool_):
            return str(value)  # as a number, False would weigh nothing
        if isinstance(value, int | float | np.number):
            return float(value)
        if isinstance(value, str) or (
            isinstance(value, list) and all(isinstance(item, str) for item in value)
        ):
            return value
        raise UsageError(
            f"feature '{feature.__name__}' returned {value!r:.40}; "
            "return a string, a number or a list of strings"
        )

    return checked
