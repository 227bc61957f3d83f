"""Listeners and experimenters, through a real server."""

import hashlib
import re
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime

import httpx2
import numpy as np
import pytest

from earbench.client import Client
from earbench.errors import ConflictError, InputError
from tests.listening.helpers import Corpus, Listener, honest_answer, on_sqlite, votes_in
from tests.servers import fresh_store

SNRS = {"good": 25, "bad": 8}
SHORT = {"training": 0, "checks": 0, "both_ears": False}
ADMIN = "an-operators-long-secret"


def opinion(what, sentence, question):
    worth = {"new good": 4, "new bad": 2, "old good": 4, "old bad": 3, "anchor70": 4}.get(what, 1)
    return worth * 20 if question == "mushra" else worth


@pytest.fixture
def corpus(client, tmp_path):
    corpus = Corpus(tmp_path, sentences=2)
    corpus.submit(client, "s", SNRS)
    return corpus


def make(client, method="acr", name="t", **settings):
    return client.create_listening_test(name, study="s", method=method, **SHORT | settings)


def test_a_vote_lands_once_with_its_trial_order_and_time(client, corpus, tmp_path):
    listener = Listener(make(client, "p835", completion_code="C0DE").link).join()
    listener.take(corpus, "p835", opinion, trials=2)
    questions = listener.trial["questions"]
    listener.answer([1, 2, 3])
    again = listener.call("PUT", "/trials/3", json={"values": [5, 5, 5]})
    assert again.json() == listener.progress == listener.join().progress
    assert listener.progress["completion_code"] is None

    votes = votes_in(client, "s")
    second = [vote for vote in votes if vote["vote_trial"] == 2]
    assert len(votes) == 6
    assert {(v["scale"], v["vote"], v["vote_order"]) for v in second} == {
        (question, place, place) for place, question in enumerate(questions, 1)
    }
    assert {(vote["listener"], vote["panel"]) for vote in votes} == {("L1", "t")}
    assert 0 <= time.time() - datetime.fromisoformat(votes[0]["vote_time"]).timestamp() < 600

    client.download_archive("s", tmp_path / "s.tar")
    client.restore_archive("copy", tmp_path / "s.tar")
    assert sorted(votes_in(client, "copy"), key=str) == sorted(votes, key=str)
    assert listener.take(corpus, "p835", opinion).progress["completion_code"] == "C0DE"


@on_sqlite
def test_answers_are_checked(client, corpus):
    listener = Listener(make(client, both_ears=True, checks=1).link).join()

    def refusal(number, values):
        return listener.call("PUT", f"/trials/{number}", json={"values": values}).json()["code"]

    assert refusal(4, [3]) == "out_of_turn"
    assert refusal(999, [3]) == "not_found"
    listener.take(corpus, "acr", opinion, trials=1)
    left, right = honest_answer(corpus, "acr", listener.trial, listener.hear(), opinion)
    assert refusal(2, [right, left]) == "wrong_ears"
    listener.answer([left, right])
    [beeps] = honest_answer(corpus, "acr", listener.trial, listener.hear(), opinion)
    assert refusal(3, [beeps % 5 + 1]) == "wrong_count"
    listener.answer([beeps])
    assert refusal(4, [6]) == refusal(4, [3, 3]) == "invalid_input"
    assert refusal(4, [3] * 1000) == "too_large"
    assert votes_in(client, "s") == []


def test_withdrawing_takes_the_votes_the_ratings_and_the_id(client, corpus):
    link = make(client, "mushra").link
    stays, leaves, removed = (Listener(link).join(participant=f"p{n}") for n in range(3))
    for listener in (stays, leaves, removed):
        listener.take(corpus, "mushra", opinion)

    assert leaves.call("DELETE").status_code == 204
    assert client.delete_votes("s", listener="L3") == 10
    assert {vote["listener"] for vote in votes_in(client, "s")} == {"L1"}
    assert leaves.call("GET").json()["code"] == "withdrawn"
    status = client.listening_status("t")
    assert [(one.state, one.participant) for one in status.listeners] == [
        ("finished", "p0"),
        *[("withdrawn", None)] * 2,
    ]
    expected = {"good": 80, "bad": 40, "hidden reference": 100, "anchor35": 20, "anchor70": 80}
    assert {group.name: group.mos for group in client.mos("s").groups} == expected
    assert {each.condition: each.mean for each in status.opinions} == expected

    client.withdraw_listener("t", "L1")
    assert client.request("GET", "/v1/studies/s/export/ratings").text.count("\n") == 1


@on_sqlite
def test_votes_leave_and_return_with_the_screening(client, corpus):
    listener = Listener(make(client, checks=6).link).join().take(corpus, "acr", opinion, trials=2)
    states = []
    while trial := listener.trial:
        signals = listener.hear()
        [value] = honest_answer(corpus, "acr", trial, signals, opinion)
        is_first_trap = (
            corpus.recognise(signals[0][0])[0] == "beeps" and "screened out" not in states
        )
        listener.answer([value % 5 + 1 if is_first_trap else value])
        states.append(client.listening_status("t").listeners[0].state)
        if states[-1] == "screened out":
            assert votes_in(client, "s") == []

    assert "screened out" in states
    assert states[-1] == "finished", "one miss in six is allowed"
    assert sorted(vote["vote"] for vote in votes_in(client, "s")) == [2, 2, 4, 4]


@on_sqlite
def test_a_try_out_stores_nothing_and_closing_ends_both_links(client, corpus):
    test = make(client, "mushra", completion_code="C0DE")
    trying = Listener(test.try_link).join().take(corpus, "mushra", opinion)
    assert trying.progress["completion_code"] is None
    assert (votes_in(client, "s"), client.study("s").items) == ([], 4)
    assert client.listening_status("t").listeners == []

    listener = Listener(test.link).join()
    client.close_listening_test("t")
    for one in (listener, trying):
        for method, path in [("GET", "/test"), ("GET", "/trials/1/audio"), ("DELETE", "")]:
            assert one.call(method, path).json()["code"] == "test_closed"
    with pytest.raises(ConflictError, match="closed"):
        client.listening_links("t")


@on_sqlite
def test_a_link_is_capped_and_an_id_is_one_listener(client, corpus):
    link = make(client, listeners=2, most_listeners=2).link
    Listener(link).join(participant="a")
    moved = Listener(link).join(participant="a").take(corpus, "acr", opinion, trials=2)
    assert moved.progress["listener"] == "L1"
    twin = Listener(link).call("PUT", json={"participant": "a"})
    assert twin.json()["code"] == "already_started"

    Listener(link).join()
    refused = Listener(link).call("PUT", json={})
    assert (refused.status_code, refused.json()["code"]) == (409, "test_full")
    assert "takes 2 listeners" in refused.json()["detail"]


@on_sqlite
def test_no_vote_lands_on_audio_that_has_been_replaced(client, corpus):
    listener = Listener(make(client).link).join().take(corpus, "acr", opinion, trials=1)
    corpus.submit(client, "s", SNRS, build="newer")

    refused = listener.call("PUT", "/trials/2", json={"values": [3]}).json()
    assert refused["code"] == "test_outdated"
    assert not re.search("good|bad", refused["detail"])
    with pytest.raises(ConflictError, match="before the study's audio changed"):
        make(client)


@on_sqlite
def test_the_status_tells_of_further_listeners_and_of_replaced_audio(client, corpus):
    link = make(client, listeners=2).link
    for participant in ("Ann Lee", "O'Brien", "José"):
        Listener(link).join(participant=participant).take(corpus, "acr", opinion)
    assert client.listening_status("t").summary == "2 of 2 listeners have finished, and 1 more."
    corpus.submit(client, "s", SNRS, build="other")
    assert "on its old audio" in client.listening_status("t").summary


def test_a_test_never_takes_over_a_name_or_a_panel(client, corpus):
    assert make(client).link == make(client).link
    with pytest.raises(ConflictError, match="other settings"):
        make(client, "dcr")
    client.rate("s", "good/s0", 4.2, panel="lab")
    for panel in ("lab", "t"):
        with pytest.raises(ConflictError, match=f"already has a panel '{panel}'"):
            make(client, name="other", panel=panel)
    assert [test.name for test in client.listening_tests("s")] == ["t"]


@on_sqlite
def test_recordings_with_no_reference_get_acr_or_p835(client, tmp_path):
    pairs = [replace(pair, reference=None) for pair in Corpus(tmp_path).pairs(SNRS)]
    client.wait(client.submit("s", pairs, measures=[]))

    with pytest.raises(InputError, match="no reference, so only acr and p835"):
        make(client, "ccr")
    listener = Listener(make(client).link).join()
    while listener.trial:
        assert listener.hear().shape == (1, 1, 48_000)
        listener.answer([3] * len(listener.trial["questions"]))
    assert len(votes_in(client, "s")) == 6


@on_sqlite
@pytest.mark.parametrize("method", ["acr", "ccr", "mushra"])
def test_only_their_sound_tells_stimuli_apart(client, corpus, method):
    """Everything else that a browser gets is the same for every condition, gold and reference."""
    link = make(client, method, checks=4).link
    looks, orders, hashes = set(), defaultdict(set), Counter()
    for listener in (Listener(link).join() for _ in range(8)):
        listener.take(corpus, method, opinion, trials=1 if method == "mushra" else 2)
        while trial := listener.trial:
            response = listener.call("GET", f"/trials/{trial['number']}/audio")
            signals = np.frombuffer(response.content, "<i2").reshape(trial["signals"], 1, -1)
            heard = [corpus.recognise(signal[0] / 2**15)[0] for signal in signals]
            hashes.update(hashlib.sha256(signal).digest() for signal in signals)
            for place, what in enumerate(heard[method == "mushra" :]):
                orders[what].add(trial["place"] if method == "acr" else place)
            # A trap is longer than these very short sentences, and announces itself.
            if "beeps" not in heard:
                headers = {**response.headers, "date": "", "x-request-id": ""}
                shown = {**listener.progress, "listener": "", "trial": ""}
                looks.add(str((headers, shown, {**trial, "number": 0, "place": 0})))
            listener.answer(honest_answer(corpus, method, trial, signals / 2**15, opinion))

    [look] = looks
    welcome = listener.call("GET", "/test").text
    assert not re.search(r"good/|bad/|\.wav|anchor|[0-9a-f]{32}", look + welcome)
    assert max(hashes.values()) == 1
    assert all(len(orders[what]) > 1 for what in ("new good", "new bad", "reference")), orders


def test_a_kill_loses_no_acknowledged_vote_and_doubles_none(backend, start_server, tmp_path):
    store = fresh_store(backend, tmp_path) | {"EARBENCH_ADMIN_TOKEN": ADMIN}
    server, corpus = start_server(**store), Corpus(tmp_path, sentences=4)
    with Client(server.url, ADMIN) as client:
        corpus.submit(client, "s", SNRS)
        link = make(client).link
    listeners = [Listener(link, **{"X-Forwarded-For": "192.0.2.77"}).join() for _ in range(6)]
    acknowledged = set()

    def vote(listener, kill_after=None):
        while trial := listener.trial:
            value = 1 + trial["number"] % 5
            try:
                listener.answer([value] * len(trial["questions"]))
            except httpx2.TransportError:
                return
            if trial["stage"] == "rating":
                acknowledged.add((listener.progress["listener"], trial["place"], value))
            if kill_after and len(acknowledged) >= kill_after:
                server.process.kill()

    def stored():
        with Client(server.url, ADMIN) as client:
            return [(v["listener"], v["vote_trial"], v["vote"]) for v in votes_in(client, "s")]

    with ThreadPoolExecutor(len(listeners)) as threads:
        list(threads.map(vote, listeners, [15] * len(listeners)))
    server.kill()
    logs = server.log.read_text()
    server = start_server(port=server.port, **store)
    assert 15 <= len(acknowledged) < 48
    assert acknowledged <= set(stored())

    for listener in listeners:
        vote(listener)
    assert sorted(stored()) == sorted(acknowledged)
    assert len(acknowledged) == 48

    # The same server has tokens: the key is none, and a token is no key.
    key = link.partition("#")[2]
    as_token = {"Authorization": f"Bearer {key}", **listeners[0].headers}
    for path in ("/v1/studies/s/items", "/v1/listening-tests/t", "/v1/listener/../studies"):
        assert listeners[0].http.get(server.url + path, headers=as_token).status_code == 401
    assert Listener(f"{server.url}/listen#{ADMIN}").call("GET", "/test").status_code == 401
    written = b"".join(file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert b"192.0.2.77" not in written
    assert key not in logs + server.log.read_text()
