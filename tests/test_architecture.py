import ast

import pytest

from crfdisc.features.catalogue import BUILT_IN

BELOW_PIPELINE = {"core", "features", "learners", "stages", "syntax", "formats"}
MAY_IMPORT = {
    "core": set(),
    "learners": set(),
    "features": {"core"},
    "formats": {"core"},
    "scoring": {"core"},
    "neural": set(),
    "syntax": {"core", "neural"},
    "stages": {"core", "features", "learners"},
    "pipeline": BELOW_PIPELINE,
    "studies": BELOW_PIPELINE | {"pipeline", "scoring"},
    "cli": BELOW_PIPELINE | {"pipeline", "scoring", "studies"},
}


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_imports_point_one_way(root, package):
    imported = {
        node.module.removeprefix("crfdisc.").split(".")[0]
        for path in (root / "crfdisc" / package).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("crfdisc")
    }
    assert imported - {package} <= MAY_IMPORT[package]


def test_every_feature_has_a_one_line_meaning():
    meanings = [feature.__doc__ for table in BUILT_IN.values() for feature in table.values()]
    assert all(meaning and "\n" not in meaning for meaning in meanings)
