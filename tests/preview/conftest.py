import signal
import subprocess
import sys

import pytest

from tests.ads.conftest import ad_tab, playable  # noqa: F401


class ServerLauncher:
    """Calling it starts `playable` with the given arguments, and returns the printed URL."""

    def __init__(self, directory):
        self.directory, self.processes = directory, []

    def __call__(self, *argv):
        command = [sys.executable, "-m", "gameplay", *map(str, argv), "--no-browser"]
        pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        # A background test run ignores SIGINT, which the child process would inherit.
        previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.processes.append(
            subprocess.Popen(command, cwd=self.directory, encoding="utf-8", **pipes)
        )
        signal.signal(signal.SIGINT, previous_handler)
        return self.read_line()

    def read_line(self):
        return self.processes[-1].stdout.readline().strip()

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.terminate()
            assert process.communicate()[1] == ""


@pytest.fixture
def preview(runtime, tmp_path):
    launcher = ServerLauncher(tmp_path)
    yield launcher
    launcher.stop()
