"""crfdisc info"""

import inspect
from typing import Annotated, Any

from typer import Argument, Option

from crfdisc.cli import terminal
from crfdisc.features.catalogue import GROUPS
from crfdisc.formats.escaping import one_line
from crfdisc.model.recipe import SECTIONS
from crfdisc.model.store import describe_model


def info(
    model: Annotated[str, Argument(help="default, large, clac, or a model folder.")] = "default",
    features: Annotated[bool, Option("--features", help="List every feature instead.")] = False,
    top: Annotated[int, Option(min=0, help="Weights or rules to show for each stage.")] = 8,
    json: terminal.JsonOption = False,
) -> None:
    """Describe a model: its data, stages, strongest weights and widest rules."""
    facts = _features() if features else describe_model(model, top)
    if json:
        terminal.print_json(facts)
    elif features:
        _print_features(facts)
    else:
        _print_model(facts)


def _features() -> dict[str, Any]:
    groups: dict[str, Any] = {}
    for stage, section in SECTIONS.items():
        for name, group in GROUPS[section.candidate].items():
            meanings = {feature.__name__: inspect.getdoc(feature) for feature in group}
            groups.setdefault(name, {"stages": [], "features": meanings})["stages"].append(stage)
    return groups


def _print_features(groups: dict[str, Any]) -> None:
    for name, group in groups.items():
        print(f"{name}: for {', '.join(group['stages'])}")
        for feature, meaning in group["features"].items():
            print(f"  {feature:22}{meaning}")
        print()


def _print_model(facts: dict[str, Any]) -> None:
    keys = "name", "folder", "format", "training_data", "adapted_from", "libraries", "licence"
    for key, value in ((key, facts[key]) for key in keys if key in facts):
        text = ", ".join(f"{k} {v}" for k, v in value.items()) if isinstance(value, dict) else value
        print(one_line(f"{key.replace('_', ' ')}: {text}"))
    for name, stage in facts["stages"].items():
        print(f"\n[{name}] {one_line(stage['method'])}, {len(stage['features'])} features")
        for line in stage["strongest"]:
            print(f"  {one_line(line)}")
