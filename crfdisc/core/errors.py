"""The errors that a user can mend. Each message is one line: where, what, and what next."""

import difflib
import importlib.util
from collections.abc import Iterable


class CrfdiscError(Exception):
    """Base of every error that crfdisc raises on purpose."""


class InputError(CrfdiscError, ValueError):
    """A text, tree or corpus cannot be read."""


class ModelError(CrfdiscError):
    """A model folder is missing, damaged or from a later release."""


class UsageError(CrfdiscError, ValueError):
    """An option or a recipe asks for something that does not exist or is not installed."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> UsageError:
    """Build the error for a misspelt name, with the nearest valid one."""
    choices = sorted(valid)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1, cutoff=0.5)
    hint = f"did you mean '{nearest[0]}'?" if nearest else f"choose from {', '.join(choices)}"
    return UsageError(f"unknown {kind} '{name}'; {hint}")


def require_extra(extra: str, *modules: str, purpose: str, otherwise: str = "") -> None:
    """Name the optional dependency group to install if one of `modules` is missing."""
    if not all(importlib.util.find_spec(module) for module in modules):
        raise UsageError(
            f"{purpose} needs the '{extra}' extra: "
            f'run pip install ".[{extra}]" in the crfdisc folder{otherwise}'
        )
