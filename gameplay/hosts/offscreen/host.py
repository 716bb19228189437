"""The base of the off-screen hosts. Its clock advances only on request, so runs are repeatable."""

from gameplay.graphics.host import Listener


class OffscreenHost:
    """Records sounds and events with their times, and keeps saves in memory. It draws nothing."""

    reduced_motion = waits_for_tap = False

    def __init__(self) -> None:
        self.time = 1.0
        self.sounds: list[tuple[float, str]] = []
        self.music_changes: list[tuple[float, bool]] = []
        self.events: list[tuple[float, str]] = []
        self.cta_rect: tuple[float, ...] = (0, 0, 0, 0)
        self.saves: dict[str, str] = {}

    def listen(self, listener: Listener) -> None:
        """Do nothing: `OffscreenPlayer` sends events to the app directly."""

    async def present_frame(self, idle_seconds: float) -> bool:
        return False

    def resize(self, width: float, height: float) -> None:
        """Set the screen size, in CSS pixels."""

    def is_rasterizing(self) -> bool:
        return False

    def get_time(self) -> float:
        return self.time

    def play_sound(self, sound: str) -> None:
        self.sounds.append((self.time, sound))

    def set_music_enabled(self, is_enabled: bool) -> None:
        if is_enabled != (bool(self.music_changes) and self.music_changes[-1][1]):
            self.music_changes.append((self.time, is_enabled))

    def emit_event(self, event: str) -> None:
        self.events.append((self.time, event))

    def set_cta_rect(self, x: float, y: float, width: float, height: float, label: str) -> None:
        self.cta_rect = (x, y, width, height)

    def load(self, key: str) -> str | None:
        return self.saves.get(key)

    def store(self, key: str, text: str | None) -> None:
        if text is None:
            self.saves.pop(key, None)
        else:
            self.saves[key] = text

    def list_keys(self) -> list[str]:
        return list(self.saves)
