"""A variant's texts, as an object and as the CSV that a spreadsheet saves."""

import csv
import io
import random

import pytest

from gameplay.core.errors import InputError
from gameplay.variant.texts import get_default_english_texts, read_texts

SHEET = 'key,en,ja,pt_br\ncta,"Play, free",遊ぶ,Jogue já\nmoves,Moves,,"Duas\nlinhas"\n'
TEXTS = {
    "en": {"cta": "Play, free", "moves": "Moves"},
    "ja": {"cta": "遊ぶ"},
    "pt-BR": {"cta": "Jogue já", "moves": "Duas\nlinhas"},
}


def read_rows():
    return list(csv.reader(io.StringIO(SHEET)))


def format_csv(table, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(table)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def run(content):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_texts(".\\t.csv", tmp_path)

    return run


FORMS = {
    "plain": SHEET,
    "excel": SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
    "european": "sep=;\n" + format_csv(read_rows(), delimiter=";"),
    "unicode text": format_csv(read_rows(), delimiter="\t").encode("utf-16"),
    "a title and a margin": format_csv(
        [["Summer ad"], [], *(["", *row, ""] for row in read_rows()), [""]]
    ),
    "numbers and notes": format_csv(
        [[n or "", *row, "Notes"] for n, row in enumerate(read_rows())]
    ),
    "sections": SHEET.replace("\ncta", "\nButtons,,,\n# draft,x,y\nCTA "),
    "named languages": SHEET.replace("key,en,ja", ",English (en),Japanese(JA)"),
    "notes on a language": format_csv([[*row, "Notes (en)"] for row in read_rows()]),
    "spaces round quotes": SHEET.replace(',"Play, free",', ', "Play, free" ,'),
    "an empty language": SHEET.replace("pt_br", "pt_br,de"),
    "loose accents": SHEET.replace("á", "a\u0301"),
    "a typed line end": SHEET.replace("Duas\n", "Duas\\n"),
    "on its side": format_csv(zip(*read_rows())),
}


@pytest.mark.parametrize("form", FORMS)
def test_sheet_reads_identically_in_every_saved_form(read, form):
    assert read(FORMS[form]) == TEXTS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("key,de\ncta,Für dich".encode("cp1252"), "CSV UTF-8"),
        ("key,en,ja\ncta,Play,????", "row 2, ja: .* lost letters"),
        (b"PK\x03\x04...", "not a valid .xlsx"),
        (b"\xd0\xcf\x11\xe0...", "an .xls or password-protected"),
        ("key,en\ncta,#NAME?", "a spreadsheet's error"),
        ("key,en\nctaa,Go\nnext,On", "row 2, en: unknown key .* did you mean 'cta'"),
        ("key,en,jp\ncta,Go,遊ぶ", "use 'ja-JP'"),
        ("key,en\ncta,Play, free", "under no language"),
        ("key,en\ncta,Go\n,Stop", "row 3: 'Stop' has no key"),
        ("key,en\ncta,Go\ncta,Stop", "twice"),
        ("key,en,EN\ncta,Go,Stop", "twice"),
        ('key,en\ncta,"Go\nnext,On', "quote is not closed"),
        ('key,en,de\ncta,"Go,Los', "row 2: a quote is not closed"),
        ('key;en\nnext;On\ncta;"Free" play', "row 3: .* before the cell ends"),
        ("key,en\ncta," + "x" * 201, "at most 200"),
        ("key,en\ncta,", "no texts"),
        ("cta,Go", "needs a heading"),
        ("", "needs a heading"),
    ],
)
def test_ambiguous_sheet_is_rejected_with_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_uppercase_tag_is_accepted_when_unambiguous(read):
    heading = "key,English (EN),German (DE),Arabic (AR),Korean (KO),Ukrainian (UK),Svenska (SV)"
    assert list(read(heading + "\ncta,a,b,c,d,e,f")) == ["en", "de", "ar", "ko", "uk", "sv"]


def test_sheet_round_trips_random_tables(read):
    rng = random.Random(1)
    words = ["a,b", "c;d", '"e"', "Moves", "next", "Go", "語", "f|g", "h\ni", "en"]
    for _ in range(200):
        tags = rng.sample(["en", "de", "zh-Hant", "id", "no"], rng.randint(1, 3))
        keys = rng.sample(sorted(get_default_english_texts()), rng.randint(1, 4))
        texts = {tag: {key: " ".join(rng.sample(words, 2)) for key in keys} for tag in tags}
        table = [["key", *tags], *([key, *(texts[tag][key] for tag in tags)] for key in keys)]
        assert read(format_csv(table, delimiter=rng.choice(",;\t"))) == texts


def test_texts_object_normalizes_tags_and_ignores_null(tmp_path):
    written = {"ZH_tw": {"cta": "玩", "next": None}, "iw": {}, "de": None}
    assert read_texts(written, tmp_path) == {"zh-TW": {"cta": "玩"}, "he": {}}
