"""Recordings with no reference, through the service."""

import pytest

from earbench.errors import InputError
from earbench.tables import read_manifest
from earbench.tables.pairs import LocalPair
from tests.scoring.helpers import needs


def test_a_post_needs_no_reference(client, noisy_pairs):
    needs("plcmos")
    file = noisy_pairs[0].degraded
    first, again = (
        client.evaluate(None, file, measures=["plcmos", "stoi"], study="calls") for _ in range(2)
    )
    assert first.scores == again.scores
    assert 1 < first.scores["plcmos"].value < 5
    assert first.scores["stoi"].error.code == "needs_reference"
    assert (first.diagnostics.delay_ms, first.diagnostics.silent) == (None, False)
    (item,) = client.items("calls")
    assert (item.reference, item.degraded.name) == (None, file.name)


def test_a_misspelt_reference_is_not_taken_for_none(http, noisy_pairs):
    audio = noisy_pairs[0].degraded.read_bytes()
    assert http.post("/v1/evaluations", files={"ref": audio, "degraded": audio}).status_code == 422


def test_a_batch_takes_more_measures_and_survives_an_archive(client, noisy_pairs, tmp_path):
    needs("plcmos")
    calls = [
        LocalPair(pair.item, None, pair.degraded, transcript="the") for pair in noisy_pairs[:2]
    ]
    client.wait(client.submit("calls", calls, measures=["phone_accuracy_text"]))
    assert client.wait(client.submit("calls", measures=["plcmos"])).done == 2
    client.evaluate(None, noisy_pairs[2].degraded, measures=["plcmos"], study="calls")
    before = list(client.items("calls"))
    assert set(before[0].scores) == {"phone_accuracy_text", "plcmos"}

    client.download_archive("calls", tmp_path / "calls.tar")
    client.delete_study("calls")
    client.restore_archive("calls", tmp_path / "calls.tar")
    assert list(client.items("calls")) == before


def test_a_batch_that_forgets_one_reference_is_refused(client, noisy_pairs):
    forgotten = LocalPair("forgotten", None, noisy_pairs[1].degraded)
    with pytest.raises(InputError, match="'forgotten' has no reference"):
        client.submit("calls", [noisy_pairs[0], forgotten])


@pytest.mark.parametrize(
    ("table", "error"),
    [
        ("degraded,mos\n{1},3\n{2},4\n", None),
        ("file,condition,mos\n{1},a,3\n{2},a,4\n", None),
        ("reference,degraded\n,{1}\n,{2}\n", None),
        ("reference,degraded\n{0},{1}\n,{2}\n", "row 3: no reference file"),
        ("studio,degraded\n{0},{1}\n{0},{2}\n", "--column studio=reference"),
    ],
)
def test_a_manifest_has_references_for_all_rows_or_none(noisy_pairs, tmp_path, table, error):
    files = [noisy_pairs[0].reference, noisy_pairs[0].degraded, noisy_pairs[1].degraded]
    manifest = tmp_path / "calls.csv"
    manifest.write_text(table.format(*files))
    if error:
        with pytest.raises(InputError, match=error):
            read_manifest(manifest)
    else:
        assert [pair.files for pair in read_manifest(manifest)] == [files[1:2], files[2:]]
