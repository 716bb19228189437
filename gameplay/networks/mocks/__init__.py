"""Mock hosts for each network, shared by the checker, the preview and the tests."""

from gameplay.networks.mocks.host import create_mock_script, inject_mock_host

__all__ = ["create_mock_script", "inject_mock_host"]
