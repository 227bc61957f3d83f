import io
import zipfile

import numpy as np
import openpyxl
import pytest

from earbench.errors import InputError, LimitError
from earbench.stats import Scale
from earbench.tables import TableLimits, TableOptions, read_cells, read_manifest, read_table

CLEAN = "item,condition,mos,score:lsd,talker\n007,a,3.5,1.25,NA\n1e3,b,2,-0.5,f1\nNA,b,,7,f2\n"


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(data, "t.csv", TableOptions(**options))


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


def votes_of(table):
    votes = table.votes
    names = [table.items[index].name for index in votes.item]
    return list(zip(names, votes.listener.tolist(), votes.value.tolist(), strict=True))


SHEET = [
    ["Results"],
    [],
    ["item", "condition", "mos", "score:lsd", "talker"],
    ["007", "a", 3.5, 1.25, "NA"],
    ["1e3", "b", 2, -0.5, "f1"],
    ["NA", "b", None, 7, "f2"],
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
        ("item,mos\n,3\n", "row 2: no item"),
        ('item,mos\n"a\nb",3\n', "row 2: the name"),
        ('item,mos\n"a,3\nb,4\n', "quote"),
        ("item,listener,opinion\na,1,3\n", "no `vote` column"),
        ("item,mos\né,3\n".encode("cp1252"), "not UTF-8"),
        (b"PK\x03\x04 damaged", "not a readable xlsx"),
    ],
)
def test_errors_name_the_file_the_row_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read(content)


@pytest.mark.parametrize(
    ("values", "scale"),
    [((1, 3), Scale.ACR), ((-1, 3), Scale.CCR), ((0, 2), Scale.CCR), ((4, 70), Scale.MUSHRA)],
)
def test_an_unstated_scale_follows_from_the_values(values, scale):
    assert read("item,mos\na,{}\nb,{}\n".format(*values)).inferred_scale is scale


def test_one_mistyped_vote_is_an_error_and_not_a_mushra_test():
    content = "item,vote\n" + "a,4\na,5\n" * 5 + "a,44\n"
    with pytest.raises(InputError, match="row 12: vote 44 is outside the ACR scale"):
        read(content)
    assert len(read(content, scale=Scale.MUSHRA).votes) == 11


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


def test_p808_votes_per_clip():
    table = read(
        "file_url,n,MOS_SIG,std_sig,95%CI_sig,short_file_name,condition_num,vote_1,vote_2\n"
        "https://example.org/a.wav,2,3.5,0.71,0.98,a.wav,7,3,4\n"
    )
    assert (table.layout, table.items[0].condition) == ("p808", "7")
    assert votes_of(table) == [("a.wav", "", 3), ("a.wav", "", 4)]
    assert table.votes.scale.names == ["sig"]


def test_p808_votes_per_worker_and_per_condition():
    header = "HITId,workerid,file,short_file_name,vote,condition_num\n"
    table = read(header + "h1,w1,https://example.org/a.wav,a.wav,4,7\nh2,w2,x,a.wav,5,7\n")
    assert votes_of(table) == [("a.wav", "w1", 4), ("a.wav", "w2", 5)]
    assert table.columns["HITId"] == "ignored"

    ratings = read("condition_name,n,CMOS,std,95%CI\nc1,90,1.2,0.9,0.19\n").ratings
    assert ratings.scale.names == ["ccr"]
    assert (ratings.values.votes[0], ratings.values.ci95[0]) == (90, 0.19)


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
