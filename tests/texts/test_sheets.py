"""Translation sheets: headings, cell contents, workbooks, layers and the report."""

import datetime
import json
import zipfile

import jsonschema
import openpyxl
import pytest

from gameplay.cli.main import main
from gameplay.core.errors import InputError
from gameplay.i18n import sheet_formats
from gameplay.variant.problems import VariantError
from gameplay.variant.reader import parse_variants
from gameplay.variant.schema import build_schema
from gameplay.variant.texts import read_text_layers, read_texts

ENGLISH = {"en": {"cta": "Play"}}
ENGLISH_AND_GERMAN = {"en": {"cta": "Play"}, "de": {"cta": "Spielen"}}


@pytest.fixture
def load_csv(tmp_path):
    """Write a sheet in which " / " separates rows, and read it."""

    def load(content):
        (tmp_path / "t.csv").write_text(content.replace(" / ", "\n"), "utf-8")
        return read_text_layers("t.csv", tmp_path)

    return load


def save_workbook(path, **rows_by_title):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in rows_by_title.items():
        worksheet = workbook.create_sheet(title)
        worksheet.sheet_state = "hidden" if title == "Archive" else "visible"
        for row in rows:
            worksheet.append(row)
    workbook.save(path)


def patch_worksheet_xml(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    name = "xl/worksheets/sheet1.xml"
    assert old in parts[name]
    with zipfile.ZipFile(path, "w") as archive:
        for part_name, data in (parts | {name: parts[name].replace(old, new)}).items():
            archive.writestr(part_name, data)


@pytest.mark.parametrize(
    "content",
    [
        "ID,key,en / T-001,cta,Play",
        "id,key,en / button,cta,Play",
        "key,en,id / cta,Play,btn_play",
        "KEY,EN,ID / cta,Play,T-001",
        "key,Id,en / cta,playButton,Play",
        "No,key,en / 1.,cta,Play",
        "key,en,No / cta,Play,1a",
        "key,en,No. / cta,Play,one",
        "key,en,String ID / cta,Play,button",
        "key,en,Length (max) / cta,Play,short",
        "key,en,Notes (de) / cta,Play,kurz",
        "key,en,de_comment / cta,Play,kurz",
        "key,en,Status (de) / cta,Play,todo",
        "key,en,English length / cta,Play,short",
        "key,en,ID No / cta,Play,T-001",
        "Nr,key,en / 1.,cta,Play",
        "key,en,#de / cta,Play,Spielen",
        "keys,en / cta,Play",
        "Keys,English / cta,Play",
        "Summer ad / keys,en / cta,Play",
        "Levels / key,en / cta,Play",
        "key,cta / en,Play",
        "Key,Id,English(en),English(en) Comments / cta,81734,Play,on the button",
    ],
)
def test_sheet_skips_metadata_columns(load_csv, content):
    assert load_csv(content).catalog == ENGLISH


@pytest.mark.parametrize(
    "heading",
    ["max", "MAX", "min", "len", "ref", "src", "tag", "new", "old", "alt", "cat", "sid", "QA", "UI"]
    + ["Status", "Screen", "Max length", "Category", "Owner", "Link", "Version", "Char limit"],
)
def test_sheet_skips_and_reports_non_language_heading(load_csv, heading):
    loaded = load_csv(f"key,{heading},en / cta,12 chars,Play")
    assert loaded.catalog == ENGLISH
    assert loaded.messages[0].endswith(f"languages read: en; skipped: {heading!r}")


def test_sheet_reads_localization_plugin_export(load_csv):
    loaded = load_csv("Key,Type,Desc,English,German / cta,Text,The button,Play,Spielen")
    assert loaded.catalog == ENGLISH_AND_GERMAN
    (message,) = loaded.messages
    assert message.endswith("en from 'English', de from 'German'; skipped: 'Type', 'Desc'")


def test_sheet_reads_text_with_key_keys(load_csv):
    assert load_csv("keys,en / keys,Hi").catalog == {"en": {"keys": "Hi"}}


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Portuguese (Brazil)", "pt-BR"),
        ("Portuguese (Brazil)(pt-BR)", "pt-BR"),
        ("Português (Brasil)", "pt-BR"),
        ("Brazilian Portuguese", "pt-BR"),
        ("Portuguese (BR)", "pt-BR"),
        ("Portuguese (br)", "pt-BR"),
        ("Portuguese - Portugal", "pt-PT"),
        ("PT_BR", "pt-BR"),
        ("English (UK)", "en-GB"),
        ("English (United States)", "en-US"),
        ("French [CA]", "fr-CA"),
        ("Spanish (AR)", "es-AR"),
        ("Spanish (ES)", "es"),
        ("Spanish (Latin America)", "es-419"),
        ("Chinese (Simplified)", "zh-Hans"),
        ("ChineseTraditional", "zh-Hant"),
        ("Chinese (Traditional, Hong Kong)", "zh-Hant-HK"),
        ("简体中文", "zh-Hans"),
        ("日本語", "ja"),
        ("Deutsch", "de"),
        ("Allemand", "de"),
        ("Francais", "fr"),
        ("GERMAN", "de"),
        ("GER", "de"),
        ("de (German)", "de"),
        ("Text (de)", "de"),
        ("text_de", "de"),
        ("Indonesian", "id"),
        ("Bahasa Indonesia (ID)", "id"),
        ("Norwegian (nb)", "nb"),
        ("Breton (br)", "br"),
        ("id", "id"),
        ("no", "no"),
        ("SV", "sv"),
        ("gsw", "gsw"),
        ("ps", "ps"),
        ("pt-rBR", "pt-BR"),
        ("Bahasa Indonesia", "id"),
        ("English (master)", "en"),
        ("fil", "fil"),
    ],
)
def test_sheet_resolves_heading(load_csv, heading, expected):
    assert load_csv(f'key,"{heading}" / cta,Go').catalog == {expected: {"cta": "Go"}}


def test_sheet_resolves_upper_case_tags_from_context(load_csv):
    loaded = load_csv("KEY,EN,ID,NO,UK,AR / cta,Play,Main,Spill,Грати,العب")
    assert list(loaded.catalog) == ["en", "id", "no", "uk", "ar"]


@pytest.mark.parametrize(
    ("heading", "cause"),
    [
        ("UK", "'UK' may be a country; use 'en-GB'"),
        ("uk", "'en-GB'"),
        ("BR", "'pt-BR' for the country, or 'Breton \\(br\\)'"),
        ("br", "'pt-BR'"),
        ("SE", "'sv-SE'"),
        ("CH", "'de-CH'"),
        ("AR", "'es-AR'"),
        ("CA", "may be a country"),
        ("US", "'en-US'"),
        ("jp", "'ja-JP'"),
        ("Text (UK)", "may be a country"),
        ("Brazil", "pt-BR"),
        ("No", "Norwegian or an identifier"),
        ("ID", "Indonesian or an identifier"),
        ("German (new)", "names German, but 'new'"),
        ("German (max 30)", "names German"),
        ("German (old)", "names German, but 'old'"),
        ("German (fr)", "names German"),
        ("de (new)", "names German"),
        ("de-new", "names German"),
        ("Portugese", "write Portuguese"),
    ],
)
def test_sheet_rejects_ambiguous_heading(load_csv, heading, cause):
    with pytest.raises(InputError, match=f"t.csv: heading .*{cause}"):
        load_csv(f"key,en,{heading} / cta,Play,Go")


def test_sheet_without_language_names_skipped_columns(load_csv):
    with pytest.raises(InputError, match="languages read: none; skipped: 'Copy'"):
        load_csv("key,Copy / cta,Play")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("key,en,notes / cta,Only 1% win, can you?", "en='Only 1% win', notes='can you?'"),
        ("key,en,notes / cta,Only 1% win,can you?", "en='Only 1% win', notes='can you?'"),
        ("key,en,de / cta,Only 1% win, can you?", "en='Only 1% win', de='can you?'"),
        ("key,en,notes / cta,Win 1,000", "en='Win 1', notes='000'"),
        ("key,en,de / cta,Win 1,000 coins", "en='Win 1', de='000 coins'"),
    ],
)
def test_sheet_reports_row_with_possible_unquoted_delimiter(load_csv, content, expected):
    assert load_csv(content).messages[1].endswith(f"row 2 was read as {expected}")


@pytest.mark.parametrize(
    "content",
    ['key,en,de / cta,"Play, free",Spielen', 'key,en,de,notes / cta,"Play, free",Spielen,button'],
)
def test_sheet_does_not_report_quoted_delimiter(load_csv, content):
    assert len(load_csv(content).messages) == 1


@pytest.mark.parametrize(
    "content",
    [
        "key,en,de / retry,Retry,Nochmal",
        "key,en,de / retry,retry,Nochmal",
        "key,retry / en,Retry / de,Nochmal",
    ],
)
def test_sheet_reads_single_text_that_matches_its_key(load_csv, content):
    assert load_csv(content).catalog["de"] == {"retry": "Nochmal"}


@pytest.mark.parametrize(
    "text",
    ["#NOM?", "#¡VALOR!", "#ИМЯ?", "#WERT!", "#DIV/0!", "#N/D", "#Н/Д", "#NV", "#####", "=B2"]
    + ["<b>Play</b>", "Play<br>now", "<color=#f00>Play", "[b]Play[/b]", "Tom &amp; Co"]
    + ["Win {0}", "Win {coins}", "Win {{coins}}", "Win %d", "Win %1$s", "Win {n}"],
)
def test_sheet_rejects_errors_markup_and_placeholders(load_csv, text):
    with pytest.raises(InputError, match="row 2, fr: "):
        load_csv(f"key,fr / cta,{text}")


@pytest.mark.parametrize(
    "text",
    ["Can you win??", "Tu gagnes ??", "Echt?!?", "99%??", "#1!", "#BallSort", "#Победа!", "I <3 it"]
    + ["<Play>", "a < b > c", "%1 kazanir", "1%d'entre eux", "R&D; more", "= fun"],
)
def test_sheet_accepts_punctuation(load_csv, text):
    assert load_csv(f"key,de / cta,{text}").catalog == {"de": {"cta": text}}


@pytest.mark.parametrize(
    "content",
    [
        "key,tr / cta,Ba?la",
        "key,tr / cta,?imdi oyna",
        "key,ru / cta,?????? ??????",
        "key,de,ja / cta,Für dich,Ball Sort???",
        "key,de / cta,F\ufffdr dich",
    ],
)
def test_sheet_rejects_lost_characters(load_csv, content):
    with pytest.raises(InputError, match="lost letters"):
        load_csv(content)


def test_object_rejects_foreign_placeholder_for_number(tmp_path):
    with pytest.raises(InputError, match=r"texts.en.level: '\{0\}' .* write \{n\}"):
        read_texts({"en": {"level": "Stage {0}"}}, tmp_path)


def test_object_keeps_markup_literal_and_reports_it(tmp_path):
    loaded = read_text_layers({"en": {"cta": "<b>Play"}}, tmp_path)
    assert loaded.catalog == {"en": {"cta": "<b>Play"}}
    assert loaded.messages == ["texts.en.cta: '<b>' is drawn as text"]


def test_workbook_combines_visible_worksheets(tmp_path):
    save_workbook(
        tmp_path / "t.xlsx",
        Guide=[["Title", "How to fill this in"]],
        Ad=[["Summer"], [], [None, "No", "Key", "English", "Due"], [None, 1, "cta", "Play", 0.5]],
        German=[["key", "de"], ["cta", "Spielen"], ["title", 2048], ["next", "a_x000D_\nb"]],
        Archive=[["key", "en"], ["cta", "Old"]],
    )
    loaded = read_text_layers("t.xlsx", tmp_path)
    assert loaded.catalog == ENGLISH | {"de": {"cta": "Spielen", "title": "2048", "next": "a\nb"}}
    assert [message.partition("worksheet ")[2] for message in loaded.messages] == [
        "'Ad': languages read: en from 'English'; skipped: 'No', 'Due'",
        "'German': languages read: de",
        "'Guide': skipped, as it has no keys under a language heading",
        "'Archive': skipped, as it is hidden",
    ]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (0.01, "format the cell as text"),
        (True, "format the cell as text"),
        (datetime.date(2027, 1, 2), "format the cell as text"),
        ("=A1", "no saved value"),
        ("#REF!", "a spreadsheet's error"),
    ],
)
def test_workbook_rejects_non_text_cell(tmp_path, value, cause):
    save_workbook(tmp_path / "t.xlsx", Ad=[["key", "en"], ["cta", value]])
    with pytest.raises(InputError, match=f"worksheet 'Ad': row 2, en: .*{cause}"):
        read_texts("t.xlsx", tmp_path)


def test_workbook_reads_saved_formula_value_outside_declared_dimension(tmp_path):
    path = tmp_path / "t.xlsx"
    save_workbook(path, Ad=[["key", "en"], ["cta", "=C9"], ["next", "=D9"]])
    patch_worksheet_xml(path, b"><f>C9</f><v></v>", b' t="str"><f>C9</f><v>Play</v>')
    patch_worksheet_xml(path, b"><f>D9</f>", b' t="str"><f>D9</f>')
    patch_worksheet_xml(path, b'ref="A1:B3"', b'ref="A1:A1"')
    assert read_texts("t.xlsx", tmp_path) == ENGLISH


def test_workbook_rejects_truncated_and_oversized_files(tmp_path, monkeypatch):
    save_workbook(tmp_path / "t.xlsx", Ad=[["key", "en"], ["cta", "x" * 30_000]])
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "t.xlsx").read_bytes()[:2000])
    with pytest.raises(InputError, match="cut.xlsx: this is not a valid .xlsx"):
        read_texts("cut.xlsx", tmp_path)
    monkeypatch.setattr(sheet_formats, "MAX_WORKBOOK_BYTES", 20_000)
    with pytest.raises(InputError, match="expands past the limit"):
        read_texts("t.xlsx", tmp_path)


@pytest.fixture
def parse_with_sheets(tmp_path):
    (tmp_path / "base.csv").write_text("key,en,de\ncta,Play,Spielen\n")
    (tmp_path / "more.csv").write_text("key,en,fr\ncta,Go,Jouer\n")
    return lambda **keys: parse_variants({"game": "ball_sort"} | keys, tmp_path / "v.json")


@pytest.mark.parametrize(
    ("patch_texts", "expected"),
    [
        ({"en": {"next": "On"}}, ENGLISH_AND_GERMAN | {"en": {"cta": "Play", "next": "On"}}),
        ({"DE": {"cta": None}}, ENGLISH | {"de": {}}),
        ({"de": None}, ENGLISH),
        ("more.csv", {"en": {"cta": "Go"}, "de": {"cta": "Spielen"}, "fr": {"cta": "Jouer"}}),
        (["more.csv"], {"en": {"cta": "Go"}, "fr": {"cta": "Jouer"}}),
        (None, {}),
    ],
)
def test_matrix_patch_overlays_sheet(parse_with_sheets, patch_texts, expected):
    matrix = {"hook": {"patched": {"texts": patch_texts}, "plain": {}}}
    patched, plain = parse_with_sheets(texts="base.csv", matrix=matrix)
    assert (patched.keys.texts, plain.keys.texts) == (expected, ENGLISH_AND_GERMAN)


def test_matrix_overlays_each_axis_in_order(parse_with_sheets, tmp_path):
    keys = {
        "texts": ["base.csv", {"de": {"cta": "Los"}}],
        "matrix": {"a": {"x": {"texts": "more.csv"}}, "b": {"y": {"texts": {"fr": None}}}},
    }
    (variant,) = parse_with_sheets(**keys)
    assert variant.keys.texts == {"en": {"cta": "Go"}, "de": {"cta": "Los"}}
    assert {tmp_path / "base.csv", tmp_path / "more.csv"} <= set(variant.files)
    jsonschema.validate(keys, build_schema())


@pytest.mark.parametrize(
    ("base_texts", "patch_texts", "expected"),
    [
        ("missing.csv", {"en": {"cta": "Go"}}, ("texts",)),
        (["base.csv", {"en": {"ctaa": "Go"}}], {"en": {}}, ("texts", 1, "en", "ctaa")),
        ("base.csv", {"en": {"ctaa": None}}, ("matrix", "a", "x", "texts", "en", "ctaa")),
        ("base.csv", {"German": None}, ("matrix", "a", "x", "texts", "German")),
    ],
)
def test_layer_problem_has_its_own_key_path(parse_with_sheets, base_texts, patch_texts, expected):
    with pytest.raises(VariantError) as caught:
        parse_with_sheets(texts=base_texts, matrix={"a": {"x": {"texts": patch_texts}}})
    assert [problem.key_path for problem in caught.value.issues] == [expected]


@pytest.mark.parametrize("argv", [["validate"], ["build", "--network", "meta"]])
def test_commands_report_sheet_once(tmp_path, monkeypatch, capsys, argv):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("ID,key,en,notes\nT-001,ball_sort.hook,Only 1% win, can you?")
    keys = {"game": "ball_sort", "levelMode": 1, "texts": "t.csv"}
    (tmp_path / "v.json").write_text(json.dumps(keys | {"matrix": {"a": {"x": {}, "y": {}}}}))
    assert main([*argv, "v.json"]) == 0
    stderr = capsys.readouterr().err
    assert stderr.count("t.csv: languages read: en; skipped: 'ID', 'notes'") == 1
    assert "en='Only 1% win', notes='can you?'" in stderr
