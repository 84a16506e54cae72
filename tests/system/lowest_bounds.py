"""Only `make lowest` runs this: a bound that the resolver steps over would go untested."""

import tomllib
from importlib.metadata import version

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from tests.support.deployment import ROOT

DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize("requirement", [Requirement(line) for line in DEPENDENCIES], ids=str)
def test_the_declared_bound_is_the_version_under_test(requirement):
    (bound,) = (clause.version for clause in requirement.specifier if clause.operator == ">=")
    assert version(requirement.name) in SpecifierSet(f"=={bound}")
