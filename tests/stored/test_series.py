"""Nothing that happens to a series later lets a regression pass."""

import json

import pytest

from earbench.client import Client
from earbench.errors import ConflictError

GOOD, BAD = 4.0, 2.0
POLICY = "[measures.quality]\nmargin = 0.1\n"


@pytest.fixture
def add(client, import_text):
    def add_(name, level, branch="main", series="opus"):
        rows = "".join(f"{number},{level + number / 50}\n" for number in range(10))
        import_text(name, "item,score:quality\n" + rows)
        client.request("PATCH", f"/v1/studies/{name}", json={"series": series, "branch": branch})
        return name

    return add_


def outcome(client, name):
    found = client.compare(name)
    return found.verdict, found.baseline and found.baseline.name


@pytest.mark.parametrize(
    ("series", "trunk", "newcomer"),
    [
        ("opus", "main", "opus"),
        ("codecs/opus", "main", "opus"),
        ("opus", "master", "main"),
        ("nightly", "develop", "main"),
    ],
)
def test_a_later_branch_does_not_become_the_trunk(client, add, series, trunk, newcomer):
    add("a", GOOD, trunk, series)
    add("b", GOOD, trunk, series)
    add("other", BAD, newcomer, series)

    assert outcome(client, add("c", BAD, trunk, series)) == ("regression", "b")
    assert client.series(series).trunk == trunk


def test_the_trunk_outlasts_the_studies_that_decided_it(client, add):
    for name, branch in (("a", "develop"), ("b", "develop"), ("other", "main")):
        add(name, GOOD, branch)
    client.delete_study("a")
    assert outcome(client, add("c", BAD, "develop")) == ("regression", "b")


def test_a_pull_request_target_is_not_filed_on_the_trunk(
    client, cli, noisy_pairs, monkeypatch, tmp_path
):
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": 7}}))
    pair = noisy_pairs[0]
    (tmp_path / "pairs.csv").write_text(f"reference,degraded\n{pair.reference},{pair.degraded}\n")
    monkeypatch.setenv("GITHUB_EVENT_NAME", "pull_request_target")
    monkeypatch.setenv("GITHUB_EVENT_PATH", str(tmp_path / "event.json"))
    monkeypatch.setenv("GITHUB_REF_NAME", "main")
    monkeypatch.setenv("GITHUB_HEAD_REF", "main")

    assert cli("submit", tmp_path / "pairs.csv", "--study", "s", "--measures", "snr").code == 0
    assert client.study("s").branch == "7/merge"


def test_a_forks_main_is_not_the_trunk_on_gitlab(monkeypatch):
    from earbench.cli.ci_variables import branch_in_ci

    monkeypatch.setenv("CI_COMMIT_REF_NAME", "main")
    monkeypatch.setenv("CI_MERGE_REQUEST_IID", "7")
    assert branch_in_ci() == "mr-7"


def test_the_pinned_study_is_not_deleted(client, add):
    client.pin("opus", add("release", GOOD))
    add("next", GOOD)
    with pytest.raises(ConflictError, match="pinned in opus"):
        client.delete_study("release")

    client.pin("opus", None)
    client.delete_study("release")


@pytest.mark.parametrize("how", ["delete", "move"])
def test_losing_a_study_does_not_make_a_failed_one_the_baseline(client, add, how):
    def remove(name):
        if how == "delete":
            client.delete_study(name)
        else:
            client.request("PATCH", f"/v1/studies/{name}", json={"series": name})

    for name, level in (("oldest", GOOD), ("good", GOOD), ("bad", BAD)):
        add(name, level)
    remove("oldest")
    with pytest.raises(ConflictError, match="bad"):
        remove("good")
    assert outcome(client, add("retry", BAD)) == ("regression", "good")

    client.pin("opus", add("mended", GOOD))
    client.pin("opus", None)
    remove("good")
    assert outcome(client, add("again", BAD)) == ("regression", "mended")


def test_an_unpin_that_names_its_study_leaves_a_newer_pin(client, add, cli):
    client.pin("opus", add("mine", GOOD))
    client.pin("opus", add("theirs", GOOD))

    assert cli("unpin", "opus", "mine").code == 2
    assert client.series("opus").pinned == "theirs"
    assert cli("unpin", "opus", "theirs").code == 0
    assert client.series("opus").pinned is None


def test_an_unpin_leaves_a_colleagues_pin(start_server, tmp_path):
    secret = "only-for-tests-of-pins"
    url = start_server(EARBENCH_ADMIN_TOKEN=secret, EARBENCH_RUN_BATCHES="false").url
    (tmp_path / "table.csv").write_text("item,score:quality\na,4\n")
    with Client(url, secret) as ann, Client(url, ann.create_token("bo", "write")) as bo:
        for name, who in (("first", ann), ("second", bo)):
            who.import_table(name, tmp_path / "table.csv")
            who.request("PATCH", f"/v1/studies/{name}", json={"series": "opus"})
            who.pin("opus", name)

        with pytest.raises(ConflictError, match="second was pinned by bo"):
            ann.pin("opus", None)
        assert bo.pin("opus", None).pinned is None


def test_a_series_moves_with_its_trunk_pins_and_policy(client, add, tmp_path, monkeypatch):
    names = [add("a", GOOD, "develop"), add("cheaper", BAD, "develop"), add("c", BAD, "develop")]
    names += [add("other", GOOD)]
    client.pin("opus", "cheaper")
    client.pin("opus", "c")
    client.set_policy("opus", POLICY)
    for name in names:
        client.download_archive(name, tmp_path / f"{name}.tar")

    monkeypatch.delenv("EARBENCH_URL")
    with Client() as other:
        for name in reversed(names):
            other.restore_archive(name, tmp_path / f"{name}.tar")
        assert other.series("opus") == client.series("opus")
        assert other.trend("opus") == client.trend("opus")

    client.pin("opus", "other")
    client.set_policy("opus", "alpha = 0.01")
    client.restore_archive("copy", tmp_path / "c.tar")
    assert (client.series("opus").pinned, client.series("opus").policy) == ("other", "alpha = 0.01")
    client.set_policy("opus", None)
