"""Loading pickles from releases whose classes had fewer fields."""

from dataclasses import fields
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def loads_older_pickles(cls: _Class) -> _Class:
    """A dataclass with slots is pickled as a list. Give the fields past its end their defaults."""

    def restore(self: Any, state: list[Any]) -> None:
        for number, each in enumerate(fields(self)):
            value = state[number] if number < len(state) else each.default
            object.__setattr__(self, each.name, value)

    cls.__setstate__ = restore  # type: ignore[attr-defined]
    return cls
