"""The gate through a real server, from the command line and over HTTP."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from earbench.client import Client

SERIES = "codec/main"


def at(noisy_pairs, snr):
    return [
        replace(pair, item=pair.reference.stem, condition="codec")
        for pair in noisy_pairs
        if pair.tags["snr"] == str(snr)
    ]


def submit(client, name, pairs, series=SERIES):
    return client.submit(name, pairs, measures=["lsd"], series=series, commit=f"sha-{name}")


@pytest.fixture
def series(client, noisy_pairs):
    for name, snr in (("first", 30), ("same", 30), ("worse", 0)):
        client.wait(submit(client, name, at(noisy_pairs, snr)))


def test_the_exit_code_is_the_verdict(series, cli):
    assert [cli("compare", name).code for name in ("first", "same", "worse")] == [2, 0, 1]
    assert cli("compare", "same", "--baseline", "worse").code == 0
    unknown = cli("compare", "same", "--baseline", "nothing")
    assert (unknown.code, unknown.out) == (2, "")


def test_one_run_writes_every_report(series, cli, http, tmp_path):
    junit, markdown = tmp_path / "reports" / "junit.xml", tmp_path / "gate.md"
    ran = cli("compare", "worse", "--json", "--junit", junit, "--markdown", markdown)
    answer = http.get("/v1/studies/worse/comparison")
    assert json.loads(ran.out) == answer.json()
    assert answer.headers["Earbench-Verdict"] == "regression"
    assert int(ElementTree.parse(junit).getroot().get("failures")) > 0
    assert (
        markdown.read_text("utf-8") == http.get("/v1/studies/worse/comparison?format=markdown").text
    )
    assert cli("compare", "worse").out.startswith("Regression. ")


def test_compare_waits_for_pending_items(client, noisy_pairs, cli):
    for name in ("old", "new"):
        client.submit(name, noisy_pairs, measures=["lsd", "wss", "estoi"])
    assert cli("compare", "new", "--baseline", "old").code == 0


@pytest.mark.parametrize("snr", [30, 0], ids=["same audio", "other audio"])
def test_an_earlier_submission_cannot_hide_a_missing_file(client, noisy_pairs, snr):
    def findings_after(pairs):
        client.wait(submit(client, "run", pairs))
        return [(found.code, found.items) for found in client.compare("run", "base").findings]

    whole = at(noisy_pairs, 30)
    client.wait(submit(client, "base", whole))
    assert findings_after(at(noisy_pairs, snr)) == []
    assert findings_after(whole[1:]) == [("left_behind", [whole[0].item])]
    client.wait(client.submit("run", measures=["lsd", "snr"]))
    assert client.compare("run", "base").verdict == "undecided"
    assert findings_after(whole) == []
    assert findings_after(whole[1:]) == [("left_behind", [whole[0].item])]


def test_a_study_can_be_built_from_several_submissions(client, noisy_pairs):
    whole = at(noisy_pairs, 30)
    client.wait(submit(client, "base", whole))
    for part in (whole[:1], whole[1:], whole[:1]):
        client.wait(submit(client, "run", part))
    client.wait(client.submit("run", whole[-1:], measures=["snr"]))
    assert client.compare("run", "base").verdict == "pass"


def test_a_policy_comes_from_a_file_or_from_the_series(series, cli, tmp_path):
    policy = tmp_path / "gate.toml"
    policy.write_bytes("\ufeff[measures.lsd]\r\nceiling = 0.1\r\n".encode())
    assert cli("compare", "same", "--policy", policy).code == 1
    assert cli("compare", "same").code == 0
    assert cli("set-policy", SERIES, policy).code == 0
    assert cli("compare", "same").code == 1
    policy.write_text("[measures.lds]")
    assert "did you mean lsd" in cli("set-policy", SERIES, policy).err
    policy.write_text("")
    cli("set-policy", SERIES, policy)
    assert cli("compare", "same").code == 0


def test_the_pages_give_the_verdict_that_the_command_gave(series, client, cli, tmp_path):
    def shown():
        [point] = [each for each in client.trend(SERIES).items if each.study == "same"]
        return {point.verdict, client.compare("same").verdict}

    (tmp_path / "gate.toml").write_text("measures.lsd.ceiling = 0.1")
    assert cli("compare", "same", "--policy", tmp_path / "gate.toml").code == 1
    assert shown() == {"regression"}
    assert (cli("compare", "same").code, shown()) == (0, {"pass"})


def test_pinning_and_the_trend(series, client, noisy_pairs, cli):
    client.wait(submit(client, "again", at(noisy_pairs, 0)))
    assert cli("compare", "again").code == 1
    assert cli("pin", "worse").code == 0
    assert cli("compare", "again").code == 0
    assert "regression, accepted" in cli("trend", SERIES).out
    assert cli("unpin", SERIES).code == 0
    trend = json.loads(cli("trend", SERIES, "--json", "--last", 2).out)
    assert [point["commit"] for point in trend["items"]] == ["sha-again", "sha-worse"]
    assert trend["series"]["pinned"] is None


def test_series_are_listed_and_found_with_either_kind_of_slash(series, client, noisy_pairs, http):
    client.wait(submit(client, "other", at(noisy_pairs, 30), series="100%/trend"))
    page = http.get("/v1/series?limit=1").json()
    assert ([each["name"] for each in page["items"]], page["total"]) == (["100%/trend"], 2)
    assert http.get("/v1/series?search=MAIN").json()["items"][0]["studies"] == 3
    for name in ("codec/main", "codec%2Fmain"):
        assert http.get(f"/v1/series/{name}").json()["name"] == SERIES
        assert http.get(f"/v1/series/{name}/trend").json()["total"] == 3
    assert http.get("/v1/series/100%25%2Ftrend").json()["studies"] == 1
    assert http.get("/v1/series/nothing/trend").status_code == 404


def test_a_reader_gets_a_verdict_but_cannot_pin(start_server, noisy_pairs, cli, monkeypatch):
    token = "an-admin-token-that-is-long-enough"
    url = start_server(EARBENCH_ADMIN_TOKEN=token).url
    with Client(url, token) as admin:
        for name, snr in (("good", 30), ("bad", 0), ("retry", 0)):
            admin.wait(submit(admin, name, at(noisy_pairs, snr)))
        monkeypatch.setenv("EARBENCH_TOKEN", admin.create_token("reader", "read"))
    monkeypatch.setenv("EARBENCH_URL", url)
    assert cli("compare", "retry").code == 1
    assert "write role" in cli("pin", "bad").err


def test_imported_scores_are_gated_but_never_against_computed_ones(series, cli, tmp_path):
    for name, loss in (("lab", 0), ("lab again", 0), ("lab worse", 0.5)):
        rows = (f"{item},{4 - loss},3\n" for item in ("cori-1", "john-2", "linda-2"))
        table = tmp_path / "scores.csv"
        table.write_text("item,score:polqa_swb,score:lsd\n" + "".join(rows))
        assert cli("import", table, "--study", name).code == 0
    assert cli("compare", "lab again", "--baseline", "lab").code == 0
    assert cli("compare", "lab worse", "--baseline", "lab").code == 1
    assert cli("compare", "lab", "--baseline", "first").code == 2
