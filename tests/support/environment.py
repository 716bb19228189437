"""Optional test dependencies. A missing one skips the test, or fails it in CI."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def require_dependency(dependency, description):
    if not dependency:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {description}")
    return dependency
