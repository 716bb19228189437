"""Build targets: each network's specification, bridge scripts, mock host and checker."""

from gameplay.networks.network import Network
from gameplay.networks.table import NETWORKS

__all__ = ["NETWORKS", "Network"]
