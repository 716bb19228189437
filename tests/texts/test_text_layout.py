"""Line breaking and shrink-to-fit layout."""

import random
import unicodedata

import pytest

from gameplay.graphics.rect import Rect
from gameplay.graphics.text_layout import RIGHT_TO_LEFT, layout_text
from gameplay.i18n.line_breaks import add_layout_marks

JAPANESE = "ちょっとだけ「ボールソート」をやってみませんか？むちゃくちゃ、楽しい（ほんとうに）！"
THAI = "คุณสามารถจัดเรียงลูกบอลทั้งหมดให้ถูกสีได้หรือไม่"
GERMAN = "Donaudampfschifffahrtsgesellschaftskapitänsmütze"


class FakeHost:
    @staticmethod
    def measure_text(text):
        spacing = [letter for letter in text if unicodedata.category(letter) not in ("Mn", "Cf")]
        return sum(1 if letter > "\u2e00" else 0.5 for letter in spacing)


def fit(text, width, height, size=30):
    shapes = layout_text(FakeHost, text, Rect(0, 0, width, height), size, "#ffffff")
    return [shape[1] for shape in shapes], shapes[0][4]


@pytest.mark.parametrize(
    "text", [JAPANESE, add_layout_marks(JAPANESE, "ja")], ids=["bare", "marked"]
)
def test_japanese_lines_follow_line_start_and_end_rules(text):
    for width in range(70, 500, 7):
        lines, size = fit(text, width, 1500)
        assert size > 20 and "".join(lines) == JAPANESE
        assert not [line for line in lines if line[0] in "」）？！、ゃょっー" or line[-1] in "「（"]


def test_thai_breaks_between_words_only():
    lines, size = fit(add_layout_marks(THAI, "th"), 220, 200)
    assert size == 30 and len(lines) > 1
    assert all(any(word in line for line in lines) for word in ("สามารถ", "บอล", "ทั้งหมด", "หรือ"))
    for width in range(50, 200, 5):
        assert not [line for line in fit(THAI, width, 2000)[0] if line[0] in "ัิีืุู่้าะ"]


def test_long_word_is_hyphenated_instead_of_shrunk():
    lines, size = fit(add_layout_marks(GERMAN, "de"), 300, 110)
    assert size > 26
    assert all(line.endswith("-") for line in lines[:-1])
    assert "".join(lines).replace("-", "") == GERMAN
    assert fit(add_layout_marks(GERMAN, "de"), 900, 110) == ([GERMAN], 30)


def test_long_word_without_dictionary_splits_between_characters():
    lines, size = fit(add_layout_marks("epäjärjestelmällistyttämättömyydellänsä", "fi"), 200, 120)
    assert size > 26 and len(lines) == 3


def test_word_that_nearly_fits_is_not_split():
    assert fit(add_layout_marks("Herausforderungen", "de"), 230, 100)[0] == ["Herausforderungen"]


def test_lines_are_balanced_and_keep_french_punctuation():
    assert fit("aaa bbb ccc ddd", 190, 80)[0] == ["aaa bbb", "ccc ddd"]
    assert fit(add_layout_marks("Tu peux gagner ?", "fr"), 125, 200)[0] == [
        "Tu peux",
        "gagner\u00a0?",
    ]


def test_placeholder_gets_no_break_mark():
    assert "{n}" in add_layout_marks("あと{n}手でクリアできます", "ja")


@pytest.mark.parametrize(
    ("text", "language", "is_right_to_left"),
    [
        ("Ball Sort هي اللعبة!", "ar", True),
        ("שלום Ball Sort!", "en", True),
        ("Well done!", "he", False),
        ("Say שלום!", "en", False),
    ],
)
def test_every_line_has_direction_of_text(text, language, is_right_to_left):
    lines, _ = fit(add_layout_marks(text, language), 100, 300)
    assert len(lines) > 1
    assert {line.startswith(RIGHT_TO_LEFT) for line in lines} == {is_right_to_left}


def test_layout_text_fits_bounds_and_keeps_all_characters():
    rng = random.Random(3)
    words = [
        GERMAN,
        THAI,
        "「猫」",
        "ソート",
        "한국어",
        "👍🏽",
        "عربي",
        "a",
        " ",
        " ",
        "\n",
        "!",
        "12",
    ]
    for _ in range(200):
        text = "".join(rng.choices(words, k=rng.randint(1, 8)))
        width, height = rng.randint(60, 400), rng.randint(30, 150)
        lines, size = fit(add_layout_marks(text, "de"), width, height)
        assert max(map(FakeHost.measure_text, lines)) * size <= width + 0.01
        assert len(lines) * size <= height
        kept = "".join(lines).replace("-", "").replace(RIGHT_TO_LEFT, "")
        assert "".join(kept.split()) == "".join(text.split())
