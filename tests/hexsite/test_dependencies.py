import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support.hex import ROOT
from tests.support.programs import need

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
EXTRAS = PROJECT["project"]["optional-dependencies"]
OPTIONAL = EXTRAS["omi"] + EXTRAS["sensevoice"]
REQUIRED = re.findall(r"^\w.*", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
# Where the installed packages can't tell: other systems', training's, and Daphne's plugin.
PROVIDERS = {
    "AppKit": ["pyobjc-framework-Cocoa"],
    "ApplicationServices": ["pyobjc-framework-ApplicationServices"],
    "Foundation": ["pyobjc-framework-Cocoa"],
    "objc": ["pyobjc-core"],
    "PyObjCTools": ["pyobjc-framework-Cocoa"],
    "Quartz": ["pyobjc-framework-Quartz"],
    "jeepney": ["jeepney"],
    "Xlib": ["python-xlib"],
    "torch": ["torch"],
    "twisted": ["Twisted"],
}
# The scripts that import these run in environments of their own.
PEERS = {"gi", "livekit", "pyannote", "senko", "transformers"}


def by_name(lines):
    return {canonicalize_name(found.name): found for found in map(Requirement, lines)}


def imported_by(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


@pytest.fixture(scope="module")
def providers():
    return packages_distributions() | PROVIDERS


@pytest.mark.parametrize(
    ("folders", "extra"),
    [
        (PACKAGES, OPTIONAL),
        (["tests", "benchmarks", "docs", "training"], EXTRAS["dev"] + EXTRAS["training"]),
    ],
    ids=["app", "dev"],
)
def test_every_imported_package_is_declared(providers, folders, extra):
    declared = by_name(REQUIRED + extra)
    modules = {module for folder in folders for module in imported_by(folder)}
    assert {"django", "numpy"} < modules
    undeclared = [
        module
        for module in modules - {*sys.stdlib_module_names, *PACKAGES, *folders, *PEERS}
        if not any(canonicalize_name(name) in declared for name in providers.get(module, []))
    ]
    assert undeclared == []


def with_tested_versions(declared):
    _, *lines = (ROOT / "constraints.txt").read_text().splitlines()
    tested = {canonicalize_name(name): pin for name, pin in (line.split("==") for line in lines)}
    for requirement in map(Requirement, declared):
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": "linux"}):
            yield requirement, Version(tested[canonicalize_name(requirement.name)])


def test_every_declared_package_has_a_tested_version_that_it_allows():
    for requirement, tested in with_tested_versions(REQUIRED + OPTIONAL + EXTRAS["dev"]):
        assert tested in requirement.specifier, requirement


def test_an_install_without_the_constraints_gets_no_untested_major_version():
    """PyAV 19, for one, has dropped an argument without which no file is opened."""
    unbounded = {
        requirement.name
        for requirement, tested in with_tested_versions(REQUIRED + EXTRAS["sensevoice"])
        if str(tested.major + 1) in requirement.specifier
    }
    assert unbounded == {"argon2-cffi", "cryptography", "pyOpenSSL", "Twisted"}


def make_install(folder, script, python=".venv/bin/python"):
    """Runs the Makefile where `python` is a shell script. Returns its errors and its pip calls."""
    for name in ("requirements.txt", "constraints.txt", "pyproject.toml", "calls"):
        (folder / name).touch()
    (folder / python).parent.mkdir(parents=True)
    (folder / python).write_text(f'#!/bin/sh\necho "$*" >> calls\ncase "$*" in {script} esac\n')
    (folder / python).chmod(0o700)
    make = need("make"), "--file", ROOT / "Makefile", ".venv/installed", f"PYTHON={python}"
    done = subprocess.run(make, cwd=folder, capture_output=True, text=True)
    assert (folder / ".venv/installed").exists() == (done.returncode == 0)
    return done, re.findall("-m pip .*", (folder / "calls").read_text())


@pytest.mark.parametrize("tested_versions_fit", [True, False])
def test_make_installs_the_tested_versions_or_says_that_it_cannot(tmp_path, tested_versions_fit):
    done, calls = make_install(tmp_path, "" if tested_versions_fit else "*constraints*) exit 1;;")
    assert done.returncode == 0
    constrained = ["constraints.txt" in call for call in calls]
    assert constrained == ([True] if tested_versions_fit else [True, False])
    assert all("--requirement requirements.txt" in call for call in calls)
    assert ("tested versions can't be installed" in done.stderr) != tested_versions_fit


@pytest.mark.parametrize(
    ("python", "remedy"), [("old/python", "PYTHON="), (".venv/bin/python", "Delete the folder")]
)
def test_make_refuses_an_old_python_before_it_installs(tmp_path, python, remedy):
    done, calls = make_install(tmp_path, "--version) echo Python 3.9.6;; -c*) exit 1;;", python)
    assert done.returncode and not calls
    assert f"needs Python 3.11 or later, and {python} is Python 3.9.6" in done.stderr
    assert remedy in done.stderr


def test_make_tries_again_after_a_venv_was_left_half_made(tmp_path):
    half_made = "*venv*) mkdir -p .venv/bin; touch .venv/bin/python; exit 1;;"
    done, _ = make_install(tmp_path, half_made, "debian/python")
    assert done.returncode and not (tmp_path / ".venv/bin/python").exists()
