import pytest

from gameplay.cli.main import main


@pytest.fixture
def playable(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command in `tmp_path` and returns (status, stdout, stderr)."""
    monkeypatch.chdir(tmp_path)
    return lambda command, *argv: (main([*command.split(), *argv]), *capsys.readouterr())
