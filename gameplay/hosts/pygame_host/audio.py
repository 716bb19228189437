"""Sound for the pygame host. With no audio device, or a bad file, the game is silent."""

from contextlib import suppress
from pathlib import Path

import pygame

from gameplay.hosts.constants import MUSIC_VOLUME


class AudioPlayer:
    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._sounds: dict[str, pygame.mixer.Sound | None] = {}
        self._music_channel: pygame.mixer.Channel | None = None

    def play(self, name: str) -> None:
        if sound := self._load(name):
            sound.play()

    def set_music_enabled(self, is_enabled: bool) -> None:
        if not is_enabled and self._music_channel:
            self._music_channel.stop()
            self._music_channel = None
        elif is_enabled and not self._music_channel and (sound := self._load("music")):
            sound.set_volume(MUSIC_VOLUME)
            self._music_channel = pygame.mixer.Channel(0)
            self._music_channel.play(sound, loops=-1)

    def _load(self, name: str) -> pygame.mixer.Sound | None:
        if name not in self._sounds:
            self._sounds[name] = None
            with suppress(pygame.error, OSError):
                pygame.mixer.init()  # deferred, so that no audio starts before the first tap
                pygame.mixer.set_reserved(1)
                self._sounds[name] = pygame.mixer.Sound(str(self._directory / f"{name}.ogg"))
        return self._sounds[name]
