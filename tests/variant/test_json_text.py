"""`parse_json`: JSON5 syntax, encodings and error messages."""

import json
from random import Random

import pytest

from gameplay.common.json_parser import parse_json
from gameplay.core.errors import InputError

JSON5_TEXT = """// Summer's ad: "draft"
{
  "storeUrl": "https://example.com/a//b,]", /* it's /* live: "yes" */
  name: 'Say "hi": {', $schema: "s", canvasBgColor: 0x2b6cb0,
  "levels": [{"tubes": [[0, 1,], [],],}, "art\\\\one.json"], // trailing
}"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_parse_json_accepts_comments_and_trailing_commas(encoding, newline):
    assert parse_json(JSON5_TEXT.replace("\n", newline).encode(encoding)) == {
        "storeUrl": "https://example.com/a//b,]",
        "name": 'Say "hi": {',
        "$schema": "s",
        "canvasBgColor": 0x2B6CB0,
        "levels": [{"tubes": [[0, 1], []]}, "art\\one.json"],
    }


@pytest.mark.parametrize("comment", ["", "/**/"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"a": 1, "b": {}, "a": 2}', "'a' appears twice"),
        ("{a: 1, 'a' /* again */ : 2}", "'a' appears twice"),
        ("{a /**/ : 1, a /**/ : 2}", "'a' appears twice"),
        ("[" * 33 + "]" * 33, "nested more than 32"),
        ("[" * 100_000, "nested more than 32"),
        ("[NaN]", "NaN is not a number"),
        ('{"a":\n "art\\logo.png"}', "line 2, column 6: write a backslash twice"),
        ('{"a": "C:\\users"}', "write a backslash twice"),
        ('{"a": 1\n "b": 2}', "line 2, column 2: a comma is missing"),
        ("{“game”: 1}", "straight"),
        ("# ad\n{}", "start a comment with //"),
        ('{"a": [1', "the file ends too soon for the array"),
        ('{"a": True}', "unexpected text 'True}'"),
        (" ", "the file is empty"),
    ],
    ids=lambda text: text[:20],
)
def test_parse_json_reports_cause_of_invalid_input(comment, text, cause):
    with pytest.raises(InputError, match=cause):
        parse_json((comment + text).encode())


def test_parse_json_ignores_comments_and_rejects_corruption_cleanly():
    rng = Random(1)

    def generate_string():
        return "".join(rng.choices("\"'\\/*:,{}[] \nué😀", k=rng.randrange(6)))

    for _ in range(500):
        value = {
            generate_string(): [generate_string(), {generate_string(): rng.random()}]
            for _ in range(3)
        }
        text = json.dumps(value, ensure_ascii=rng.random() < 0.5, indent=1)
        assert parse_json(text.replace("\n", " // it's \"\n").encode()) == value
        offset = rng.randrange(len(text))
        try:
            parse_json((text[:offset] + generate_string() + text[offset + 1 :]).encode())
        except InputError as error:
            assert "\n" not in str(error)
