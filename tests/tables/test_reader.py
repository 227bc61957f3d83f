import io
import json
import zipfile

import numpy as np
import openpyxl
import pytest

from earbench.errors import InputError, LimitError
from earbench.stats.scales import Scale
from earbench.tables import TableLimits, read_cells, read_manifest, read_table
from tests.tables.helpers import read, votes_of

CLEAN = "item,condition,mos,score:lsd,talker\n007,a,3.5,1.25,NA\n1e3,b,2,-0.5,f1\nNA,b,,7,f2\n"


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"sheet {number}")
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


SHEET = [
    ["Results"],
    [],
    ["item", "condition", "mos", "score:lsd", "talker"],
    ["007", "a", 3.5, 1.25, "NA"],
    ["1e3", "b", 2, -0.5, "f1"],
    ["NA", "b", None, 7, "f2"],
]
RECORDS = [
    {"item": "007", "condition": "a", "mos": 3.5, "score:lsd": 1.25, "tags": {"talker": "NA"}},
    {"talker": "f1", "item": "1e3", "condition": "b", "mos": 2, "score:lsd": -0.5},
    {"item": "NA", "condition": "b", "mos": None, "score:lsd": 7, "talker": "f2"},
]
SAVED_AS = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("3.5", '"3,5"'),
    "tabs": CLEAN.replace(",", "\t"),
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "untidy headers": " Item , Condition ,MOS,Score: LSD,Talker" + CLEAN[CLEAN.index("\n") :],
    "title and empty rows": "MOS, by item\n\n" + CLEAN.replace("\n", "\n,,,,\n\n"),
    "trailing delimiters": CLEAN.replace("\n", ",,\n"),
    "JSON Lines": "\ufeff" + "\r\n\r\n".join(map(json.dumps, RECORDS)),
    "a JSON array": json.dumps(RECORDS, indent=2),
    "xlsx": workbook([["Read me"]], SHEET),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(form):
    table = read(SAVED_AS[form])
    assert [(item.name, item.condition, item.tags) for item in table.items] == [
        ("007", "a", {"talker": "NA"}),
        ("1e3", "b", {"talker": "f1"}),
        ("NA", "b", {"talker": "f2"}),
    ]
    assert table.ratings.item.tolist() == [0, 1]
    assert table.ratings.values.mos.tolist() == [3.5, 2]
    assert table.scores["lsd"].tolist() == [1.25, -0.5, 7]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no table"),
        ("item,mos\n", "no rows"),
        ("a,b\n1,2\n", "no header with a known column"),
        ("mos\n3\n", "needs a column item"),
        ("item,mos,MOS\na,1,2\n", "two columns for 'mos'"),
        ("Title\n\nitem,mos\na,3\nb,good\n", "row 5: mos 'good' is not a number"),
        ("item,mos\na,3,5\n", "row 2: 3 cells under a header of 2"),
        ('item,score:x\na,1.5\nb,"1,234"\n', "row 3: score:x '1,234' has a comma"),
        ('item,mos,votes\na,3,"1,000"\n', "row 2: votes '1,000' must be a whole number"),
        ("item,score:x\na,inf\n", "row 2: score:x 'inf' is not a number"),
        ("item,mos,std\na,3,-1\n", "row 2: std '-1' must be zero or more"),
        ("item,mos\na,3\nb,140\n", "row 3: mos 140 is outside the MUSHRA scale"),
        ("item,mos\na,3\nb,2\na,4\n", "row 4: item 'a' is rated 4 here but 3 in row 2"),
        ("item,condition,mos\na,x,3\na,y,3\n", "row 3: item 'a' has condition 'y' here"),
        ("item,mos\na,3\nb,4\nAverage,3.5\n", "row 4: 'Average' looks like a summary"),
        ("```csv\nitem,mos\na,3\nb,4\n```\n", "row 5: it is a Markdown fence"),
        ("item,mos\n,3\n", "row 2: no item"),
        ('item,mos\n"a\nb",3\n', "row 2: the name"),
        ('item,mos\n"a,3\nb,4\n', "row 2: a quote"),
        ('item;mos\na;3\n"quiet" room;4\n', "row 3: a quote"),
        ("item,mos\n" + "a,3\n" * 999 + '"quiet" room,4\n', "row 1001: a quote"),
        ('{"item": "a"}\n\n{"item": "b",}\n', "row 3: it is not valid JSON"),
        ('{"item": "a"}\n[1]\n', "row 2: it is not a JSON object"),
        ('{"item": "a", "mos": 3}\n{"item": "b", "mos": true}', "row 2: mos 'true' is not a"),
        ('{"item": "\\ud800"}', "broken characters"),
        ('{"item": ' + "[" * 200_000, "nested too deeply"),
        ("item,mos,scale\na,1,ccr\nb,2,crr\n", "row 3: scale 'crr' is not one of"),
        ("item,mos,scale\na,1,crr\n", "row 2: scale 'crr' is not one of"),
        ('item,ratings,listeners\na,"[4, 5]",[1]\n', "row 2: 2 votes, but 1 listeners"),
        ("item,listener,opinion\na,1,3\n", "no `vote` column"),
        ("item,mos\né,3\n".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04 damaged", "not a readable xlsx"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_errors_name_the_file_the_row_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read(content)


def ratings(values):
    return "item,mos\n" + "".join(f"i{row},{value}\n" for row, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "study", "scale"),
    [
        ((1, 3), (), "acr"),
        ((-1, 3), (), "ccr"),
        ((0, 2), (), "ccr"),
        ((0.2, 0.7, 1.1), (), "ccr"),
        ((-1, 0, 1, 2, 3, 2), (), "ccr"),
        ((4, 70), (), "mushra"),
        ((0, 4, 35, 70, 100), (), "mushra"),
        ((2, 3), ("ccr",), "ccr"),
        ((4,), ("dcr", "mushra"), "dcr"),
        ((31,), ("acr", "mushra"), "mushra"),
        ((8,), ("mushra",), "mushra"),
        ((20, 35, 50, 70, 90), ("acr",), "mushra"),
        ((1, 2, 3, 4, 5), ("mushra",), "acr"),
    ],
)
def test_an_unstated_scale_follows_from_the_values_and_the_study(values, study, scale):
    table = read_table(ratings(values).encode(), "t.csv", preferred_scales=set(map(Scale, study)))
    assert table.inferred_scale == scale


@pytest.mark.parametrize(
    ("values", "study", "message"),
    [
        ((2.9, 3.4, 44, 4.3, 4.5), (), "row 4: mos 44 is outside the ACR"),
        ((2.9, 34, 44, 4.3), (), "row 3: mos 34 is outside the ACR"),
        ((1.5, 0, 2.2, 2.8), (), "row 3: mos 0 is outside the ACR"),
        ((1.5, 2.2, -1, 2.8, -1), (), "row 4: mos -1 is outside the ACR"),
        ((-2, -1, 0, 22), (), "row 5: mos 22 is outside the CCR"),
        ((6, 7, 9), (), "row 2: mos 6 is outside the ACR"),
        ((31,), ("acr",), "row 2: mos 31 is outside the ACR"),
        ((4,), ("ccr",), "row 2: mos 4 is outside the CCR"),
        ((4,), ("mushra",), "State their scale"),
    ],
)
def test_a_mistyped_rating_is_an_error_and_not_another_scale(values, study, message):
    with pytest.raises(InputError, match=message):
        read_table(ratings(values).encode(), "t.csv", preferred_scales=set(map(Scale, study)))


def test_a_stated_scale_settles_it():
    assert read(ratings((4, 5, 44)), scale=Scale.MUSHRA).ratings.scale.names == ["mushra"]


def test_p835_columns_each_have_their_scale_and_spread():
    table = read("item,mos,mos_sig,mos_bak,std,std_bak,votes\na,3,4,2,0.5,0.7,8\n")
    assert sorted(table.ratings.scale.tolist()) == ["bak", "ovrl", "sig"]
    spread = dict(zip(table.ratings.scale.tolist(), table.ratings.values.std, strict=True))
    assert (spread["ovrl"], spread["bak"]) == (0.5, 0.7)
    assert np.isnan(spread["sig"])
    assert table.ratings.values.votes.tolist() == [8, 8, 8]


def test_ccr_votes_are_corrected_for_the_order_of_presentation():
    content = "item,listener,vote,order\na,1,-2,reference first\na,2,2,pr\n"
    assert read(content).votes.value.tolist() == [-2, -2]
    with pytest.raises(InputError, match="row 3: order '1'"):
        read(content.replace("pr", "1"))


def test_equal_votes_of_one_listener_all_count():
    assert votes_of(read("condition,listener,vote\na,1,4\na,1,4\n")) == [("a", "1", 4)] * 2


def test_a_tag_of_numbers_reads_the_same_with_decimal_commas():
    table = read("item;snr;bits;noises\na;-2,5;12,000;1,2\nb;5;6,000;1,2,3\n")
    assert table.items[0].tags == {"snr": "-2.5", "bits": "12,000", "noises": "1,2"}


def test_columns_can_be_mapped_and_ignored():
    columns = ["Datei=item", "Hörer=listener", "note=vote", "email=ignore"]
    table = read("Datei;Hörer;Note;Email\na;x;4;x@example.org\n", columns=columns)
    assert votes_of(table) == [("a", "x", 4)]
    assert table.items[0].tags == {}
    with pytest.raises(InputError, match="no column 'user'"):
        read(CLEAN, columns=["user=listener"])


def test_wide_tables_have_a_column_for_each_listener_or_each_condition():
    expected = [("a", "L1", 4), ("a", "L2", 5), ("b", "L1", 2)]
    assert votes_of(read("condition,L1,L2\na,4,5\nb,2,\n")) == expected
    assert votes_of(read("listener,a,b\nL1,4,2\nL2,5,\n", wide="*")) == [
        expected[index] for index in (0, 2, 1)
    ]


def test_a_sentence_heard_under_several_conditions_gives_several_items():
    table = read("item,condition,listener,vote\ns1,a,1,80\ns1,b,1,30\n")
    assert [item.name for item in table.items] == ["s1/a", "s1/b"]


@pytest.mark.parametrize("has_uuid", [True, False])
def test_webmushra_results_lose_the_questionnaire(has_uuid):
    rows = [
        "session_test_id,email,age,{}trial_id,rating_stimulus,rating_score,rating_comment",
        "t,ann@example.org,31,{}s1,reference,100,I am Ann",
        "t,ann@example.org,31,{}s1,C1,4,",
        "t,bob@example.org,58,{}s1,C1,3,",
    ]
    uuids = ["session_uuid,", "u1,", "u1,", "u2,"] if has_uuid else [""] * 4
    table = read("\n".join(map(str.format, rows, uuids)))
    first, second = ("u1", "u2") if has_uuid else ("session 1", "session 2")
    assert votes_of(table) == [
        ("s1/reference", first, 100),
        ("s1/C1", first, 4),
        ("s1/C1", second, 3),
    ]
    assert table.votes.scale.names == ["mushra"]
    assert [item.tags for item in table.items] == [{"trial": "s1"}] * 2


def test_a_merged_cell_counts_in_each_of_its_rows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["item", "condition"], ["a", "x"], ["b"]):
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(file)
    assert [item.condition for item in read(file.getvalue()).items] == ["x", "x"]


def test_a_sheet_can_be_chosen():
    data = workbook([["item", "mos"], [7, 3]], [["item", "mos"], [8, 3]])
    assert read(data).items[0].name == "7"
    assert "Only the sheet 'sheet 0'" in read(data).notes[0]
    assert read(data, sheet="sheet 1").items[0].name == "8"


def test_tables_past_the_limits_are_refused():
    with pytest.raises(LimitError, match="more than 2 rows"):
        read_table(CLEAN.encode(), "t.csv", limits=TableLimits(max_rows=2))

    with pytest.raises(LimitError, match="2 rows"):
        read_table(SAVED_AS["JSON Lines"].encode(), "t.jsonl", limits=TableLimits(max_rows=2))

    file = io.BytesIO(workbook(SHEET))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding.xml", b" " * 200_000)
    with pytest.raises(LimitError, match="unpacks to"):
        read_table(file.getvalue(), "t.xlsx", limits=TableLimits(max_bytes=100_000))

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["CV2000"] = "item", "stray"
    book.save(file)
    with pytest.raises(LimitError, match="spans 200,000 cells"):
        read_table(file.getvalue(), "t.xlsx", limits=TableLimits(max_cells=100_000))


def test_a_stray_cell_far_from_the_table_is_refused_before_the_sheet_is_loaded(monkeypatch):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["A2"], book.active["BE1048576"] = "item", "a", "x"
    book.save(file)
    monkeypatch.delattr("earbench.tables.workbook.CalamineWorkbook")
    with pytest.raises(InputError, match="column BE and row 1048576"):
        read(file.getvalue())


def test_a_manifest_finds_its_audio_beside_it(tmp_path):
    (tmp_path / "audio").mkdir()
    for name in ("ref.wav", "deg.wav"):
        (tmp_path / "audio" / name).touch()
    manifest = tmp_path / "pairs.csv"
    manifest.write_text("reference,degraded,transcript\naudio\\ref.wav,audio\\deg.wav,Hello\n")
    [row] = read_manifest(manifest)
    assert (row.item, row.transcript) == ("audio/deg.wav", "Hello")
    assert row.reference == tmp_path / "audio" / "ref.wav"

    (tmp_path / "audio" / "deg.wav").unlink()
    with pytest.raises(InputError, match=r"pairs.csv, row 2: the degraded file .* does not exist"):
        read_manifest(manifest)


def test_cells_in_memory_are_read_like_a_file():
    headers = ["Item", "mos", "score:lsd", "bitrate"]
    columns = [["007", 8], np.array([3.5, np.nan]), [0.1 + 0.2, None], [6.0, 12.5]]
    table = read_cells(headers, columns, "the frame")
    assert [(item.name, item.tags) for item in table.items] == [
        ("007", {"bitrate": "6"}),
        ("8", {"bitrate": "12.5"}),
    ]
    assert table.ratings.values.mos.tolist() == [3.5]
    np.testing.assert_array_equal(table.scores["lsd"], [0.1 + 0.2, np.nan])
    with pytest.raises(InputError, match="the frame, row 1: mos 'good' is not a number"):
        read_cells(["item", "mos"], [["a", "b"], [3, "good"]], "the frame")


def test_an_accent_is_the_same_however_it_is_stored(tmp_path):
    decomposed = "cafe\N{COMBINING ACUTE ACCENT}"
    assert votes_of(read(f"item,vote\ncafé,1\n{decomposed},2\n")) == [
        ("café", "", 1),
        ("café", "", 2),
    ]

    (tmp_path / f"{decomposed}.wav").touch()
    (tmp_path / "pairs.csv").write_text(f"reference,degraded\ncafé.wav,{decomposed}.wav\n", "utf-8")
    [pair] = read_manifest(tmp_path / "pairs.csv")
    assert (pair.item, pair.reference.is_file()) == ("café.wav", True)
