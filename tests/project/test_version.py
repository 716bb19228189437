import re
import tomllib

from tests.support.environment import ROOT


def test_package_version_matches_latest_changelog_section():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert re.findall(r"(?m)^## (.+)", (ROOT / "CHANGELOG.md").read_text("utf-8"))[0] == version
