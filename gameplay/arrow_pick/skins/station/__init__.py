"""The tray of a level with passengers, in every skin. Only a page with such a level carries it."""

from gameplay.arrow_pick.skins.station.view import StationView

__all__ = ["StationView"]
