import csv
import io

import pytest
from pytest import approx

from earbench.errors import ConflictError, InputError, NotFoundError

VOTES = "item,condition,listener,vote\na,x,1,4\na,x,1,4\na,x,2,5\nb,y,1,2\nb,y,2,1\n"


@pytest.fixture
def upload(client, tmp_path):
    def send(content, study="s", **options):
        (tmp_path / "table.csv").write_bytes(content.encode())
        return client.import_table(study, tmp_path / "table.csv", **options)

    return send


def exported(client, rows, study="s"):
    return b"".join(client.export(study, rows)).decode()


def ratings(client):
    rows = csv.DictReader(io.StringIO(exported(client, "ratings")))
    return {row["item"]: (float(row["mos"]), int(row["votes"] or 0)) for row in rows}


def test_votes_become_ratings(client, upload):
    imported = upload(VOTES)
    assert (imported.votes, imported.scales, imported.scale_was_inferred) == (5, ["acr"], True)
    assert ratings(client) == {"a": (approx(13 / 3), 3), "b": (1.5, 2)}


def test_a_dry_run_reports_and_stores_nothing(client, upload):
    assert upload(VOTES, dry_run=True).votes == 5
    with pytest.raises(NotFoundError):
        client.study("s")


def test_a_bad_row_stores_nothing(client, http):
    table = {"table": ("votes.csv", VOTES + "c,z,1,6\n")}
    response = http.post("/v1/studies/s/imports?scale=acr", files=table)
    assert response.status_code == 422
    assert "votes.csv, row 7: vote 6 is outside" in response.json()["detail"]
    assert list(client.studies()) == []


def test_the_same_votes_again_are_not_doubled_however_they_are_saved(client, upload):
    upload(VOTES)
    header, *rows = VOTES.replace(",", ";").splitlines()
    again = upload("\r\n".join([header, *reversed(rows)]))
    assert again.votes == 0
    assert "imported before" in again.notes[0]
    assert ratings(client)["a"][1] == 3


def test_a_file_that_has_grown_adds_only_its_new_votes(client, upload):
    upload(VOTES)
    upload(VOTES + "a,x,3,3\na,x,1,4\n")
    assert ratings(client)["a"] == (4, 5)


def test_other_listeners_votes_are_added(client, upload):
    upload(VOTES)
    upload("item,listener,vote\na,1,4\na,3,4\nb,3,2\nb,4,2\n")
    assert ratings(client) == {"a": (approx(4.2), 5), "b": (1.75, 4)}


@pytest.mark.parametrize(("existing", "expected"), [("replace", (2.5, 2)), ("add", (2, 4))])
def test_a_correction_or_a_second_session_must_say_which_it_is(client, upload, existing, expected):
    upload(VOTES)
    changed = VOTES.replace("b,y,2,1", "b,y,2,3") + "c,z,1,3\n"
    with pytest.raises(ConflictError, match="replace"):
        upload(changed)
    assert client.study("s").items == 2
    upload(changed, existing=existing)
    assert ratings(client)["b"] == expected


def test_tables_join_on_item_and_correct_what_they_repeat(client, upload):
    upload("item,condition,mos,score:x\na,x,3,1\nb,y,4,2\n")
    upload("item,mos,score:x,talker\na,2,,f1\nb,,5,\n")
    assert ratings(client) == {"a": (2, 0), "b": (4, 0)}
    assert exported(client, "scores").split() == [
        "item,condition,talker,score:x",
        "a,x,f1,1.0",
        "b,y,,5.0",
    ]


def test_a_deleted_items_imported_score_goes_with_it(client, http, upload):
    upload("item,score:x\na,1\nb,2\n")
    http.delete("/v1/studies/s/items/b")
    upload("item\nc\n")
    assert exported(client, "scores").split()[1:] == ["a,,1.0", "c,,"]


def test_votes_outrank_a_given_mean_until_they_are_deleted(client, upload):
    upload("item,mos\na,1\n")
    upload(VOTES)
    assert "are ignored" in upload("item,mos\na,1\n").notes[0]
    with pytest.raises(ConflictError):
        client.rate("s", "a", 1)
    assert client.delete_votes("s", listener="1") == 3
    assert ratings(client) == {"a": (5, 1), "b": (1, 1)}
    client.delete_votes("s", item="a")
    assert client.rate("s", "a", 1)[0].mos == 1


def test_a_single_rating_takes_the_studys_scale_and_can_be_removed(client, http, upload):
    upload("item,mos\na,70\nb/1,\n")
    assert client.rate("s", "b/1", 4)[0].scale == "mushra"
    with pytest.raises(InputError, match="outside the ACR scale"):
        client.rate("s", "a", 7, scale="acr")
    assert http.delete("/v1/studies/s/items/b%2F1/rating?scale=mushra").status_code == 204
    assert list(ratings(client)) == ["a"]


@pytest.mark.parametrize("rows", ["items", "scores", "ratings", "votes"])
def test_an_export_imports_as_the_same_rows(client, upload, rows):
    upload(
        "item,condition,panel,listener,vote,vote_sig,score:x,talker\n"
        "=A1,<script>,nh,007,4,3,-0.1,NA\n=A1,<script>,hi,007,2,,,\n1e3,,nh,8,5,5,,f\n"
    )
    original = exported(client, rows)
    assert "'=A1" in original
    upload(original, study="copy")
    assert sorted(exported(client, rows, "copy").split()) == sorted(original.split())


def test_json_exports_have_nulls_for_what_is_missing(http, upload):
    upload("item,score:x\na,1.5\nb,\n")
    assert http.get("/v1/studies/s/export/scores?format=json").json() == [
        {"item": "a", "condition": None, "score:x": 1.5},
        {"item": "b", "condition": None, "score:x": None},
    ]


BACKWARDS = "item,condition,mos,score:my_mos,UTMOS\n" + "".join(
    f"i{n},c{n},{4.5 - n / 2},{score},{score}\n"
    for n, score in enumerate([2, 2.45, 2.8, 3.25, 3.6, 4.05])
)


def test_a_direction_is_unknown_until_it_is_stated(client, upload):
    def judged(study="s"):
        measures = client.correlations(study).measures
        return {name: (each.higher_is_better, each.reading) for name, each in measures.items()}

    assert "direction of my_mos is unknown" in upload(BACKWARDS).notes[-1]
    assert judged() == {"my_mos": (None, "unproven"), "utmos": (True, "misleads")}
    assert "direction of my_mos is unknown" in client.correlations("s").notes[-1]

    assert upload(BACKWARDS, higher_is_better=["my_mos"]).notes == []
    assert judged()["my_mos"] == (True, "misleads")
    upload(BACKWARDS, lower_is_better=["my_mos"])
    upload(BACKWARDS)
    assert judged()["my_mos"] == (False, "agrees")

    for rows in ("ratings", "scores"):
        upload(exported(client, rows), study="exported")
    assert judged("exported") == judged()


def test_a_single_mistyped_rating_does_not_start_another_scale(client, upload):
    upload("item,mos\na,3\nb,4\n")
    with pytest.raises(InputError, match="row 2: mos 31 is outside the ACR scale"):
        upload("item,mos\na,31\n")
    with pytest.raises(InputError, match="31 is outside the ACR scale"):
        client.rate("s", "a", 31)
    assert len(client.rate("s", "a", 31, scale="mushra")) == 2


def test_a_votes_trial_order_and_time_are_kept_and_exported(client, upload):
    header = "item,listener,vote,vote_trial,vote_order,vote_time\n"
    upload(header + "a,1,4,7,2,2026-05-01T16:30:00+02:00\na,2,5,,,\n", scale="acr")
    upload(exported(client, "votes"), study="copy")

    rows = list(csv.DictReader(io.StringIO(exported(client, "votes", "copy"))))
    assert [(row["vote_trial"], row["vote_order"], row["vote_time"]) for row in rows] == [
        ("7", "2", "2026-05-01T14:30:00+00:00"),
        ("", "", ""),
    ]
    with pytest.raises(InputError, match="row 2: vote_time 'noon' is not a time"):
        upload(header + "a,3,4,1,1,noon\n")
