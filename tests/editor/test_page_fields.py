"""Every field of the form is filled in a browser, and its value is read from the downloaded ad."""

import base64
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

import av
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageColor, ImageDraw

from gameplay.ball_sort.rules import init
from gameplay.core.colors import PALETTE
from gameplay.editor.forms import variant_form
from gameplay.variant.levels.entries import select_levels
from gameplay.variant.texts import get_default_english_texts
from tests.ads.ad_tab import ANDROID, IOS
from tests.editor.test_page import open_editor  # noqa: F401
from tests.media.samples import encode_wav, make_tone
from tests.support.boards import TRAY_LEVEL, TUBES
from tests.texts.bars import write_bar_font

FIELDS = {
    ".".join(field.key_path): (tab, field)
    for tab, fields in variant_form.get_fields_by_tab().items()
    for field in fields
    if field.key_path[0] != "video"  # no ad carries these keys; see test_video.py
}
UNWINNABLE_LEVEL = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0]]}
DEAL = {"colorCount": 3, "tubeCapacity": 3, "emptyTubeCount": 3, "seed": 7}


class Pack:
    """A downloaded pack. The methods read the page of its `network` build."""

    def __init__(self, path, network):
        self.archive = zipfile.ZipFile(path)
        self.network = network

    def get_upload_name(self, network):
        (name,) = [name for name in self.archive.namelist() if name.startswith(f"{network}/")]
        return name

    def open_upload(self, network):
        return zipfile.ZipFile(io.BytesIO(self.archive.read(self.get_upload_name(network))))

    @cached_property
    def page(self):
        return self.archive.read(self.get_upload_name(self.network)).decode()

    @cached_property
    def payload(self):
        return json.loads(re.search(r"\.payload=(\{.*?\});playableBoot", self.page)[1])

    @cached_property
    def blobs(self):
        return [base64.b64decode(text) for text in re.findall('data-playable="(.*?)"', self.page)]

    def read_json(self, file_name):
        """Read a file from the page's ROMFS, where its name is followed by a tag and a varint."""
        romfs = zlib.decompress(self.blobs[1])
        match = re.search(re.escape(file_name.encode()) + rb"\x02[\x80-\xff]*[\x00-\x7f]", romfs)
        return json.JSONDecoder().raw_decode(romfs[match.end() :].decode(errors="replace"))[0]

    @property
    def settings(self):
        return self.read_json("settings.json")

    @property
    def theme(self):
        return self.read_json("themes.json")[self.settings["theme"]]

    @property
    def tube_levels(self):
        return self.read_json("ball_sort.json")

    def get_image_color(self, role):
        """Return the mean colour of the image's opaque pixels."""
        data_url = self.payload["imageUrls"][self.settings["images"][role][0]]
        image = Image.open(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))
        pixels = np.asarray(image.convert("RGBA"))
        return tuple(pixels[pixels[..., 3] > 250][:, :3].mean(axis=0))

    def get_sound_frequency(self, name):
        with av.open(io.BytesIO(self.blobs[self.payload["sounds"][name]])) as container:
            frames = list(container.decode(audio=0))
        samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
        return np.abs(np.fft.rfft(samples)).argmax() * frames[0].rate / len(samples)

    def get_font_characters(self):
        """Return the characters of each embedded WOFF2 font (base64 prefix `d09GMg`)."""
        fonts = re.findall(r"d09GMg[\w+/=]+", self.page)
        cmaps = [TTFont(io.BytesIO(base64.b64decode(font))).getBestCmap() for font in fonts]
        return [set(map(chr, cmap)) for cmap in cmaps]


class Case(NamedTuple):
    value: object  # what to enter; for a file field, a function from a directory to its files
    read_value: Callable[[Pack], object]
    expected: object


def create_setting_case(value, key, expected=None):
    return Case(value, lambda pack: pack.settings[key], value if expected is None else expected)


def create_theme_case(color, key):
    return Case(color, lambda pack: pack.theme[key], color)


def create_level_case(value, key):
    return Case(value, lambda pack: pack.tube_levels[0][key], value)


def create_page_text_case(text):
    return Case(text, lambda pack: text in pack.page, True)


def create_image_case(colors, get_roles, stem):
    """Each image is an open-topped outline, so that it is also valid as a tube."""

    def write_images(directory):
        paths = [directory / f"{stem}{index or ''}.png" for index in range(len(colors))]
        for path, color in zip(paths, colors):
            image = Image.new("RGBA", (96, 192))
            ImageDraw.Draw(image).rectangle((4, 4, 91, 187), color)
            ImageDraw.Draw(image).rectangle((20, 0, 75, 171), (0, 0, 0, 0))
            image.save(path)
        return paths

    def read_colors(pack):
        return [pack.get_image_color(role) for role in get_roles(pack)]

    expected = [pytest.approx(ImageColor.getrgb(color), abs=12) for color in colors]
    return Case(write_images, read_colors, expected)


def create_slot_case(slot, color):
    return create_image_case([color], lambda pack: [slot], slot)


def create_sound_case(name, frequency, seconds=0.5):
    def write_sound(directory):
        path = directory / f"{name}.wav"
        path.write_bytes(encode_wav(make_tone(frequency, seconds)))
        return [path]

    expected = pytest.approx(frequency, abs=10)
    return Case(write_sound, lambda pack: pack.get_sound_frequency(name), expected)


def create_sound_cases(first_frequency, *names):
    return {
        f"assets.sounds.{name}": create_sound_case(name, first_frequency + 100 * index)
        for index, name in enumerate(names)
    }


def read_piece_colors(pack):
    return [pack.settings["piece_colors"][color] for color in PALETTE[:2]]


def read_sprite_aspect_ratio(pack):
    _, width, height = pack.settings["images"]["entitySprite"]
    return width / height


def read_skins(pack):
    return sorted(name for name, _ in pack.settings["skins"].values())


def read_og_image_url(pack):
    page = pack.open_upload("site").read("index.html").decode()
    return re.search(r'og:image" content="(.*?)"', page)[1]


def read_dealt_tubes(pack):
    return init(pack.tube_levels[0]).tubes


class Scenario(NamedTuple):
    """Fields that can be set together. `variant` is the file before they are filled."""

    variant: dict
    networks: list[str]  # the first one's page is read
    cases: dict[str, Case]


SCENARIOS = {
    "appearance": Scenario(
        {"levels": [TUBES, TRAY_LEVEL]},
        ["meta"],
        {
            "themeId": create_setting_case("ocean", "theme"),
            "skin": Case(["water", "lines"], read_skins, ["lines", "water"]),
            "hide": create_setting_case(["undo", "mute"], "hide"),
            "colors.button": create_theme_case("#2255cc", "button"),
            "colors.cta": create_theme_case("#11aa44", "cta"),
            "colors.panel": create_theme_case("#332266", "panel"),
            "colors.accent": create_theme_case("#ffaa11", "accent"),
            "colors.text": create_theme_case("#ffffee", "text"),
            "colors.outline": create_theme_case("#110022", "outline"),
            "colors.pieces": Case(
                ["#ee1188", "#11ddcc"], read_piece_colors, ["#ee1188", "#11ddcc"]
            ),
            "canvasBgColor": create_theme_case("#102030", "top"),
            "uiBarBgColor": create_theme_case("#304050", "bar"),
            "name": Case(
                "Tidy Up", lambda pack: pack.read_json("catalog.json")["en"]["title"], "Tidy Up"
            ),
            "assets.font": Case(
                lambda directory: [write_bar_font(directory / "bars.ttf", {"T": 5, "U": 7})],
                lambda pack: {" ", "T", "U"} in pack.get_font_characters(),
                True,
            ),
            "assets.bgMusic": create_sound_case("music", 330, seconds=8),
            **create_sound_cases(
                400, "blocked", "lift", "lose", "match", "pour", "star", "tap", "win"
            ),
        },
    ),
    "images": Scenario(
        {"levels": [TUBES | {"background": {"imageKey": "beach"}}, TRAY_LEVEL]},
        ["meta"],
        {
            "assets.logo": create_slot_case("logo", "#e02020"),
            "assets.icon": create_slot_case("icon", "#20e020"),
            "assets.background": create_slot_case("background", "#2020e0"),
            "assets.endCard": create_slot_case("endCard", "#e0e020"),
            "assets.pieces": create_image_case(
                ["#e020e0", "#20e0e0"], lambda pack: ["pieces0", "pieces1"], "piece"
            ),
            "assets.tube": create_slot_case("tube", "#804020"),
            "assets.cap": create_slot_case("cap", "#208040"),
            # It is converted to greyscale for tinting, so its 1:2 aspect ratio identifies it.
            "assets.entitySprite": create_slot_case("entitySprite", "#ffffff")._replace(
                read_value=read_sprite_aspect_ratio, expected=pytest.approx(0.5, abs=0.03)
            ),
            "assets.images": create_image_case(
                ["#402080"], lambda pack: [pack.tube_levels[0]["background"]["imageKey"]], "beach"
            ),
            "assets.hand": create_slot_case("hand", "#e08020"),
            "assets.winPanel": create_slot_case("winPanel", "#20e080"),
            "assets.losePanel": create_slot_case("losePanel", "#8020e0"),
            **create_sound_cases(1300, "drop", "go"),
        },
    ),
    "behaviour": Scenario(
        {
            "levels": [TUBES | {"tutorial": [[0, 2]]}, TRAY_LEVEL, TUBES | {"maxMoves": 5}],
            "skin": "nuts",
            "matrix": {"look": {"dusk": {}}},
        },
        ["applovin", "site"],
        {
            **create_sound_cases(1700, "screw"),
            "storeUrl.ios": create_page_text_case(IOS),
            "storeUrl.android": create_page_text_case(ANDROID),
            "autoHint": create_setting_case(False, "auto_hint"),
            "tutorialLock": create_setting_case(True, "tutorial_lock"),
            "endCard.afterLevels": Case(3, lambda pack: len(pack.settings["ad_boards"]), 3),
            "endCard.afterMoves": create_setting_case(17, "end_after_moves"),
            "endCard.afterSeconds": create_setting_case(41.5, "end_after_seconds"),
            "endCard.afterIdleSeconds": create_setting_case(13, "end_after_idle"),
            "endCard.onLoss": create_setting_case(False, "end_on_loss"),
            "endCard.movesFromWin": create_setting_case(1, "end_moves_from_win"),
            "endCard.style": create_setting_case("overlay", "end_style"),
            "siteUrl": Case(
                "https://site.example/play/",
                read_og_image_url,
                "https://site.example/play/share.jpg",
            ),
            "fileName": Case(
                "spring_{look}_{network}",
                lambda pack: PurePosixPath(pack.get_upload_name("applovin")).stem,
                "spring_dusk_applovin",
            ),
            "segmentsMode": Case(2, lambda pack: pack.settings["options"]["segmentsMode"], 2),
            "shouldDrawEliminationTrail": Case(
                False, lambda pack: pack.settings["options"]["shouldDrawEliminationTrail"], False
            ),
        },
    ),
    "deal": Scenario(
        {"game": "ball_sort"},
        ["meta"],
        {
            "deal.colorCount": Case(3, lambda pack: len(init(pack.tube_levels[0]).colors), 3),
            "deal.tubeCapacity": create_level_case(3, "tubeCapacity"),
            "deal.emptyTubeCount": Case(3, lambda pack: len(read_dealt_tubes(pack)), 6),
            "deal.maxMoves": create_level_case(44, "maxMoves"),
            "deal.moveRule": create_level_case("pour", "moveRule"),
            "deal.hidden": create_level_case(True, "hidden"),
            "deal.seed": Case(7, read_dealt_tubes, init(DEAL).tubes),
            "deal.count": Case(2, lambda pack: len(pack.tube_levels), 2),
        },
    ),
    "built-in level": Scenario(
        # The form has a field for `assets.sounds.music` only in a file that has the key.
        {"game": "both", "assets": {"sounds": {"music": "missing.wav"}}},
        ["meta"],
        {
            "assets.sounds.music": create_sound_case("music", 550, seconds=8),
            "game": create_setting_case("ball_sort", "games", ["ball_sort"]),
            "levelMode": Case(
                12, read_dealt_tubes, init(select_levels(12, [], ["ball_sort"])[0].level).tubes
            ),
        },
    ),
    "intro": Scenario(
        {"game": "arrow_pick_match"},
        ["meta"],
        {"intro": Case("fail", lambda pack: bool(pack.settings["intro_replay"]), True)},
    ),
    "unwinnable level": Scenario(
        {"levels": [UNWINNABLE_LEVEL]},
        ["meta"],
        {"allowUnwinnable": Case(True, read_dealt_tubes, init(UNWINNABLE_LEVEL).tubes)},
    ),
}


def show_row(editor, tab, key):
    editor.press(tab, "#tabs")
    row = editor.page.locator(f"[data-field='{key}']")
    if row.is_hidden():
        editor.page.locator("details", has=row).locator("summary").click()
    return row


def fill_field(editor, key, value, upload_directory):
    tab, field = FIELDS[key]
    row = show_row(editor, tab, key)
    if callable(value):
        with editor.page.expect_file_chooser() as chooser:
            row.locator(".file-button").click()
        paths = value(upload_directory)
        chooser.value.set_files(paths)
        row.get_by_role("button", name=f"Remove {paths[-1].name}").wait_for()
    elif field.kind == "switch":
        assert row.get_by_role("switch").is_checked() != value, f"{value} is the default of {key}"
        row.get_by_role("switch").click()
    elif field.kind == "choice":
        for choice in value if field.container == "list" else [value]:
            row.get_by_label(choice.replace("_", " "), exact=True).check()
    elif field.container == "list":
        for index, color in enumerate(value):
            row.locator("input[type=color]").nth(index).fill(color)
    else:
        row.get_by_role("textbox").first.fill("")
        row.get_by_role("textbox").first.press_sequentially(str(value))


def test_scenarios_cover_every_form_field():
    covered_keys = {key for scenario in SCENARIOS.values() for key in scenario.cases}
    assert covered_keys | {"texts"} == FIELDS.keys()  # `texts` is covered by the last test


@pytest.mark.parametrize("name", SCENARIOS)
def test_form_fields_reach_the_downloaded_ad(open_editor, tmp_path, name):  # noqa: F811
    variant, networks, cases = SCENARIOS[name]
    editor = open_editor(**variant)
    for key, case in cases.items():
        fill_field(editor, key, case.value, tmp_path)
    pack = Pack(editor.download_pack(networks), networks[0])
    actual = {key: case.read_value(pack) for key, case in cases.items()}
    assert actual == {key: case.expected for key, case in cases.items()}


def test_text_fields_reach_the_downloaded_ad(open_editor):  # noqa: F811
    editor = open_editor(TUBES, TRAY_LEVEL)
    editor.press("Texts")
    editor.page.get_by_label("Language").select_option("de")
    editor.page.locator("#field-texts-de-cta").wait_for()
    editor.page.locator("#panel summary").click()
    expected = {}
    for index, text_input in enumerate(editor.page.locator("input[id^=field-texts-de-]").all()):
        placeholders = re.findall(r"\{\w+\}", text_input.get_attribute("placeholder"))
        key = text_input.get_attribute("id").removeprefix("field-texts-de-")
        expected[key] = " ".join([f"T{index}", *placeholders])
        text_input.fill(expected[key])
    assert expected.keys() == get_default_english_texts().keys()

    pack = Pack(editor.download_pack(["meta", "pygbag"]), "meta")
    assert pack.read_json("catalog.json")["de"].items() <= expected.items()
    # An ad omits the texts of the full game's screens. The pygbag build has all of them.
    with zipfile.ZipFile(io.BytesIO(pack.open_upload("pygbag").read("playable.apk"))) as apk:
        assert json.loads(apk.read("assets/assets/catalog.json"))["de"] == expected
