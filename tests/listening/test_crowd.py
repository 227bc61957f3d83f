"""Listeners settle a comparison that the measures could not."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from earbench.errors import InputError
from tests.listening.helpers import Corpus, Listener, on_sqlite, votes_in

SNRS = {"low": 17, "high": 23}
BRIEF = {"study": "new", "baseline": "old", "training": 0, "both_ears": False}
# Between kinds of codec, the measures then resolve nothing, however they are calibrated.
POLICY = "resolution = 4\nevent_severity = 1\n[measures]\nquality = { item_margin = 4 }"


@pytest.fixture
def corpus(client, tmp_path):
    """The new build regenerates the waveform, which the measures hold against it."""
    corpus = Corpus(tmp_path, sentences=6)
    corpus.submit(client, "old", SNRS, "old", measures=["quality"])
    corpus.submit(client, "new", SNRS, "new", take=1, measures=["quality"])
    comparison = client.compare("new", "old", policy=POLICY)
    assert comparison.verdict == "undecided", comparison.summary
    assert comparison.next_step.startswith("earbench listen create")
    return corpus


def verdict(client):
    return client.compare("new", "old", policy=POLICY).verdict


def hearing(changes, random=None):
    """The old build is worth 3. Each listener's taste is a little off, as is each judgement."""
    taste = random.normal(scale=0.15) if random else 0

    def opinion(what, sentence, question):
        build, _, condition = what.partition(" ")
        noise = random.normal(scale=0.3) if random else 0
        worth = 3 + noise + (changes[condition] + taste if build == "new" else 0)
        return (20 * worth if condition else 10) if question == "mushra" else worth

    return opinion


def test_forty_listeners_at_once(client, corpus):
    truth = {"low": -0.8, "high": 0.4}
    settings = {"minutes": 2.9, "checks": 9, "listeners": 30}
    test = client.create_listening_test("t", method="ccr", **BRIEF, **settings)
    assert (test.plan.trials, test.plan.items) == (9 + 6, 12)
    guessers, leavers = {3, 21}, {5: 2, 12: 7, 18: 9, 30: 13}

    def take_part(number):
        random = np.random.default_rng(number)
        listener = Listener(test.link).join(participant=str(number))
        while number in guessers and listener.trial:
            values = random.integers(-3, 4, len(listener.trial["questions"])).tolist()
            answered = listener.call(
                "PUT", f"/trials/{listener.trial['number']}", json={"values": values}
            )
            listener.progress = answered.json() if answered.is_success else listener.progress
        listener.take(corpus, "ccr", hearing(truth, random), trials=leavers.get(number, 99))

    with ThreadPoolExecutor(40) as threads:
        list(threads.map(take_part, range(40)))

    status = client.listening_status("t")
    states = {int(one.participant): one.state for one in status.listeners}
    assert {number for number in states if states[number] == "screened out"} == guessers
    assert {number for number in states if states[number] == "started"} == leavers.keys()
    assert status.coverage[1] - status.coverage[0] <= 6
    out = {one.name for one in status.listeners if one.state == "screened out"}
    assert not out & {vote["listener"] for vote in votes_in(client, "new")}
    heard = {group.name: group.mos for group in client.mos("new").groups}
    assert heard == pytest.approx(truth, abs=0.25)

    comparison = client.compare("new", "old", policy=POLICY)
    assert comparison.verdict == "regression"
    assert {each.condition: (each.verdict, each.listeners) for each in comparison.listened} == {
        None: ("regression", 30),
        "low": ("regression", 30),
        "high": ("pass", 30),
    }


@on_sqlite
@pytest.mark.parametrize("method", ["acr", "ccr", "mushra"])
def test_a_verdict_waits_for_the_planned_number_and_lasts_as_long_as_the_audio(
    client, corpus, method
):
    settings = {"checks": 0, "listeners": 6, "minutes": {"mushra": 2.1}.get(method, 1.75)}
    test = client.create_listening_test("t", method=method, **BRIEF, **settings)
    better, worse = (hearing(dict.fromkeys(["low", "high"], change)) for change in (1, -2))

    for number in range(6):
        if number == 5:
            assert verdict(client) == "undecided"
        Listener(test.link).join().take(corpus, method, better)
    assert verdict(client) == "pass"
    Listener(test.link).join().take(corpus, method, worse)
    assert verdict(client) == "pass"
    assert bool(votes_in(client, "old")) == (method != "ccr")

    if method == "ccr":
        assert not any(each.n for each in client.correlations("new").measures.values())
        with pytest.raises(InputError, match="no measure is judged by it"):
            client.correlations("new", panel=test.plan.panel)
        repeat = client.create_listening_test("repeat", method=method, **BRIEF, **settings)
        assert "97.5% confidence" in " ".join(repeat.plan.notes)
        corpus.submit(client, "new", SNRS, "newer", take=1, measures=["quality"])
        assert verdict(client) == "undecided"
        assert client.listening_status("t").is_outdated
