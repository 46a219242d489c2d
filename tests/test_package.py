import re
import subprocess
import sys
import zipfile

import pytest

import crfdisc


def test_the_wheel_is_small_and_works_outside_the_checkout(root, tmp_path):
    builders = pytest.importorskip("hatchling.builders.wheel")
    [wheel] = builders.WheelBuilder(str(root)).build(directory=str(tmp_path), versions=["standard"])
    assert (tmp_path / wheel).stat().st_size < 60_000_000
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    assert (tmp_path / "site" / "crfdisc" / "py.typed").exists()

    def run(*arguments):
        command = [sys.executable, "-m", "crfdisc", *arguments]
        return subprocess.check_output(command, cwd=tmp_path / "site", text=True)

    [about] = (tmp_path / "site").glob("*.dist-info")
    [terms] = re.findall("License-Expression: (.*)", (about / "METADATA").read_text())
    texts = {path.stem for path in (about / "licenses" / "licences").iterdir()}
    assert set(terms.split(" AND ")) == {"MIT", *texts} and "CC-BY-NC-SA-4.0" in texts
    assert "MiniLM" in (about / "licenses" / "NOTICE").read_text()
    assert "non-commercial" in run("info")
    assert f"folder: {tmp_path / 'site'}" in run("info", "clac")
    assert ">because</span>" in run("segment", root / "data" / "sample.txt", "--format", "html")


def test_segmenting_does_not_import_what_trains_or_scores(root):
    sample = root / "data" / "sample.txt"
    command = [sys.executable, "-v", "-m", "crfdisc", "segment", str(sample)]
    imported = subprocess.run(command, capture_output=True, check=True).stderr.decode()
    packages = set(re.findall(r"^import 'crfdisc\.(\w+)", imported, re.MULTILINE))
    assert "pipeline" in packages
    assert packages.isdisjoint({"training", "studies", "scoring", "statistics"})


def test_names_imported_on_first_use_behave_like_the_rest():
    assert set(crfdisc.__all__) <= set(dir(crfdisc))
    assert [getattr(crfdisc, name).__name__ for name in crfdisc.__all__] == crfdisc.__all__
    assert not hasattr(crfdisc, "trian")
