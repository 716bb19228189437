"""Locates an installed Chromium, Chrome or Edge, and lists the features to disable in it."""

import os
import shutil
from pathlib import Path

_EXECUTABLE_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
_MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
_WINDOWS_ROOT_VARIABLES = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
_DISABLED_FEATURES = (
    # These load two hidden address-bar pages per window, which doubles a window's cost.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # This flag replaces Playwright's own list. These features make background requests.
    "AimEnabled",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PreconnectToSearch",
    "Translate",
    "msForceBrowserSignIn",
    # These interfere with Playwright's control of a page.
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "PaintHolding",
    "ThirdPartyStoragePartitioning",
)
FEATURES_FLAG = f"--disable-features={','.join(_DISABLED_FEATURES)}"


def find_chromium() -> str | None:
    """Return the path of a Chromium-based browser, or None.

    If PLAYABLE_CHROMIUM is set, it is the only candidate. Otherwise search PATH, then the default
    install locations.
    """
    configured_path = os.environ.get("PLAYABLE_CHROMIUM")
    candidates = (
        [configured_path]
        if configured_path
        else [*_EXECUTABLE_NAMES, *map(str, _get_default_install_paths())]
    )
    return next(filter(None, map(shutil.which, candidates)), None)


def describe_missing_chromium() -> str:
    """Return the error message for when `find_chromium` returns None."""
    if program := os.environ.get("PLAYABLE_CHROMIUM"):
        return f"PLAYABLE_CHROMIUM is {program!r}, which is not an executable program"
    return "Chromium was not found; install it or Chrome, or set PLAYABLE_CHROMIUM"


def _get_default_install_paths() -> list[Path]:
    mac_directories = (Path("/Applications"), Path(os.path.expanduser("~/Applications")))
    windows_roots = filter(None, map(os.environ.get, _WINDOWS_ROOT_VARIABLES))
    return [
        *(
            directory / f"{app}.app/Contents/MacOS" / app
            for app in _MAC_APPS
            for directory in mac_directories
        ),
        *(Path(root, program) for root in windows_roots for program in _WINDOWS_PROGRAMS),
    ]
