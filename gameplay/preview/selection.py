"""The selected variant, network and language, which the page sends as a query string."""

from collections.abc import Mapping
from typing import NamedTuple

from gameplay.networks import NETWORKS

# Only single-page builds can be framed: a site has several files, and pygbag needs a CDN.
FRAMED_NETWORKS = {
    key: network for key, network in NETWORKS.items() if network.formats != ("site",)
}


class Selection(NamedTuple):
    """Each field is the id of a `<select>` in index.html. An empty one means the default."""

    variant: str = ""
    network: str = ""
    language: str = ""

    @classmethod
    def from_query(cls, query: Mapping[str, str]) -> Selection:
        return cls(*(query.get(field, "") for field in cls._fields))
