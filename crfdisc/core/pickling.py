"""Loading pickles from releases whose classes had fewer fields."""

from dataclasses import fields
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def loads_older_pickles(cls: _Class) -> _Class:
    """Give a dataclass's later fields their defaults. One with slots is pickled as a list."""

    def restore(self: Any, state: list[Any] | dict[str, Any]) -> None:
        own = fields(self)
        known = (
            state
            if isinstance(state, dict)
            else {x.name: y for x, y in zip(own, state, strict=False)}
        )
        for each in own:
            default = each.default_factory() if callable(each.default_factory) else each.default
            object.__setattr__(self, each.name, known.get(each.name, default))

    cls.__setstate__ = restore  # type: ignore[attr-defined]
    return cls
