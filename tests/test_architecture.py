import ast
import graphlib
from pathlib import Path

import pytest

from crfdisc.features.catalogue import BUILT_IN

ROOT = Path(__file__).parent.parent
LAYERS = [
    {"core", "learners"},
    {"neural", "formats", "scoring"},
    {"features", "syntax", "encoder"},
    {"stages"},
    {"model"},
    {"pipeline"},
    {"batch", "training"},
    {"studies", "statistics"},
    {"cli"},
]
ONLY = {"learners": set(), "formats": {"core"}, "scoring": {"core"}}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in (ROOT / "crfdisc").glob("*/**/*.py")
}


def imports_of(module):
    """List our modules that one imports, those inside functions included."""
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level and node.module != "crfdisc", module
            names |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
        elif isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
    return names & MODULES.keys()


def package_of(module):
    return module.split(".")[1]


@pytest.mark.parametrize("package", sorted(set(map(package_of, MODULES))))
def test_imports_point_one_way(package):
    [level] = [number for number, layer in enumerate(LAYERS) if package in layer]
    allowed = ONLY.get(package, set().union(*LAYERS[:level])) | {package}
    own = (module for module in MODULES if package_of(module) == package)
    assert {package_of(other) for module in own for other in imports_of(module)} <= allowed


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module) for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_every_feature_has_a_one_line_meaning():
    meanings = [feature.__doc__ for table in BUILT_IN.values() for feature in table.values()]
    assert all(meaning and "\n" not in meaning for meaning in meanings)
