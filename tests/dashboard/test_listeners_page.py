"""The listeners' page in real browsers, by keyboard, and the experimenter's."""

import numpy as np
import pytest
import scipy.signal

from earbench.client import Client
from tests.dashboard.helpers import Tab, address
from tests.dashboard.listening import ListeningNetwork, ListeningUser
from tests.dashboard.users import InChromium, InFirefox
from tests.listening.helpers import (
    RATE,
    STEPS,
    Corpus,
    Listener,
    honest_answer,
    on_sqlite,
    votes_in,
)
from tests.servers import eventually

SHORT = {"training": 0, "checks": 0, "both_ears": False}
OPINIONS = {
    "new good": {"acr": 4, "dcr": 4, "ccr": 4, "sig": 5, "bak": 3, "ovrl": 4, "mushra": 70},
    "new bad": {"acr": 2, "dcr": 1, "ccr": 2, "sig": 3, "bak": 1, "ovrl": 2, "mushra": 30},
    "anchor35": {"mushra": 10},
    "anchor70": {"mushra": 80},
}
FADE = RATE // 200

pytestmark = on_sqlite


def opinion(what, sentence, question):
    return OPINIONS[what][question]


@pytest.fixture(scope="module")
def service(server):
    with Client(server.url, retries=0) as client:
        yield client


@pytest.fixture(scope="module")
def corpus(service, tmp_path_factory):
    corpus = Corpus(tmp_path_factory.mktemp("corpus"), sentences=1, seconds=0.3)
    corpus.submit(service, "heard", {"good": 25, "bad": 8})
    yield corpus
    service.delete_study("heard")


@pytest.fixture(scope="module")
def network(server):
    with ListeningNetwork(server.url) as between:
        yield between


@pytest.fixture(scope="module")
def phone(browser, network):
    tab = Tab(browser, network.url, width=390)
    tab.expects_refusals = True
    yield tab
    tab.page.close()


@pytest.fixture(params=["chromium", "firefox"])
def listener(request, network):
    if request.param == "firefox":
        user = InFirefox(network, request.getfixturevalue("firefox"))
    else:
        user = InChromium(network, request.getfixturevalue("phone"))
    yield ListeningUser(user)
    assert user.value_of("window.faults ?? []") == []
    assert request.param == "firefox" or user.tab.faults == []
    user.goto("about:blank")


@pytest.fixture
def make(request, service, network, corpus):
    """Makes a test. Gives its link, and a function that gives its votes."""
    name = request.node.name

    def make_one(method, **settings):
        test = service.create_listening_test(name, study="heard", method=method, **SHORT | settings)
        link = f"{network.url}/listen#{test.link.partition('#')[2]}"
        return link, lambda: [vote for vote in votes_in(service, "heard") if vote["panel"] == name]

    return make_one


def answer_trial(listener, network, corpus, method):
    trial, sent = network.progress["trial"], network.signals()
    screens = [trial["questions"]] if trial["stage"] == "ears" else zip(trial["questions"])
    for questions in screens:
        heard = listener.listen(sent)
        values = honest_answer(corpus, method, trial | {"questions": questions}, heard, opinion)
        lowest = 1 if trial["stage"] == "ears" else STEPS[method]
        listener.press(*(str(value - lowest + 1) for value in values))
        yield


def finish(listener, network, corpus, method):
    while network.progress["trial"]:
        for _ in answer_trial(listener, network, corpus, method):
            listener.submit()
    listener.wait_for_text("h1", "Thank you")


@pytest.mark.parametrize("method", ["acr", "dcr", "ccr", "p835"])
def test_the_stored_votes_are_those_given_to_the_sound(listener, network, corpus, make, method):
    link, votes = make(method, both_ears=method == "acr")
    listener.start(link)
    finish(listener, network, corpus, method)

    scales = ["sig", "bak", "ovrl"] if method == "p835" else [method]
    against = 5 if method == "ccr" else 0
    assert sorted((vote["condition"], vote["scale"], vote["vote"]) for vote in votes()) == sorted(
        (condition, scale, OPINIONS[f"new {condition}"][scale] - against)
        for condition in ("good", "bad")
        for scale in scales
    )
    if method in ("ccr", "p835"):
        assert {vote["vote_order"] for vote in votes() if vote["scale"] == scales[0]} == {1, 2}


def test_mushra_switches_in_step_and_without_clicks(listener, network, corpus, make):
    link, votes = make("mushra")
    listener.start(link)
    sent = network.signals()[:, 0]
    listener.record()
    values = honest_answer(corpus, "mushra", network.progress["trial"], sent[:, None], opinion)

    for key, value in zip("0abcde", [None, *values], strict=True):
        assert listener.value_of("document.querySelector('[type=submit]').disabled")
        listener.press(key)
        if value is not None:
            assert listener.value_of("document.querySelectorAll('.sample :enabled').length") == 6
            listener.press("End", *["PageDown"] * ((100 - value) // 10))
        until = listener.value_of("tapped.currentTime") + 0.5
        listener.wait_for(f"tapped.currentTime > {until}")
    listener.press(" ")
    output = listener.record()[0]
    listener.submit()

    assert {vote["condition"]: vote["vote"] for vote in votes()} == {
        "good": 70,
        "bad": 30,
        "anchor35": 10,
        "anchor70": 80,
        "hidden reference": 100,
    }
    # One clock, with a fade at each end of the loop, must explain every signal that was played.
    length = sent.shape[1]
    rising = np.sin(np.arange(FADE) / FADE * np.pi / 2) ** 2
    looped = sent * np.concatenate([rising, np.ones(length - 2 * FADE), rising[::-1]])
    first = np.flatnonzero(output)[0]
    start = scipy.signal.correlate(output[: first + length], looped[0], "valid").argmax()
    output = output[start : np.flatnonzero(output)[-1]]
    expected = looped[:, np.arange(len(output)) % length]
    is_exact = np.abs(expected - output) < 1e-6
    # Stretches of 10 ms, so that two signals never agree by chance.
    stretches = is_exact[:, : len(output) // 480 * 480].reshape(len(sent), -1, 480).all(axis=2)
    playing = np.where(stretches.any(axis=0), stretches.argmax(axis=0), -1)
    assert list(dict.fromkeys(playing[playing >= 0])) == list(range(6))
    assert (playing < 0).sum() <= 2 * 6
    for stretch in np.flatnonzero(np.diff(np.maximum.accumulate(playing)) > 0):
        before, after = playing[: stretch + 1].max(), playing[stretch + 1]
        near = slice((stretch - 2) * 480, (stretch + 2) * 480)
        frames = np.arange(4 * 480)
        errors = [
            np.abs(
                expected[before, near] * np.interp(frames - at, range(FADE), rising[::-1])
                + expected[after, near] * np.interp(frames - at - FADE, range(FADE), rising)
                - output[near]
            ).max()
            for at in range(3 * 480)
        ]
        assert min(errors) < 0.03 * np.abs(expected[:, near]).max(), "5 ms out, then 5 ms in"


def test_a_device_gets_its_own_rate(listener, network, make):
    listener.start(make("acr")[0].replace("#", "?device=44100#"))
    [heard] = listener.listen(network.signals())
    assert (listener.value_of("tapped.sampleRate"), heard.shape) == (44_100, (2, 0.3 * 44_100))


in_chromium = pytest.mark.parametrize("listener", ["chromium"], indirect=True)


@in_chromium
def test_a_cut_network_or_a_reload_loses_nothing_and_doubles_nothing(
    listener, network, corpus, make
):
    link, votes = make("acr", completion_code="C0DE")
    link += "?PROLIFIC_PID=5f3a&STUDY_ID=1"
    listener.start(link)
    assert listener.tab.serious_violations() == []

    for loses, stored in (("answers", 1), ("requests", 1)):
        next(answer_trial(listener, network, corpus, "acr"))
        network.loses, network.lost = loses, 0
        listener.press("Enter")
        listener.wait_for_text(".banner", "No connection")
        eventually(lambda: network.lost > 1)
        assert len(votes()) == stored
        if loses == "answers":
            network.loses = None
            listener.wait_for_text("h1", "Trial 2 of 2")
    listener.goto("about:blank")
    network.loses = None
    listener.goto(link)

    listener.wait_for_text(".code", "C0DE")
    assert sorted(vote["vote"] for vote in votes()) == [2, 4]
    listener.tab.page.once("dialog", lambda dialog: dialog.accept())
    listener.tab.page.get_by_role("button", name="Withdraw").click()
    listener.wait_for_text("main", "You have withdrawn")
    assert votes() == []
    listener.tab.page.reload()
    listener.wait_for_text("main", "Agree and start")


@in_chromium
def test_the_experimenters_words_stay_text(listener, make):
    markup = "<img src=x onerror=alert(1)> ließ"
    scales = {"mushra": {"question": markup, "labels": [markup, *"bcde"]}}
    words = {"instructions": markup, "consent": markup, "title": markup, "text": {"next": markup}}
    link, _ = make("mushra", language="de", scales=scales, **words)

    listener.start(link)

    assert listener.value_of("document.body.textContent").count(markup) == 3
    assert listener.value_of("[document.documentElement.lang, document.images.length]") == ["de", 0]
    assert listener.value_of("document.documentElement.scrollWidth") == 390
    assert listener.tab.serious_violations() == []


def test_a_test_is_made_followed_and_closed_on_the_dashboard(open_tab, server, corpus):
    tab = open_tab(server.url)
    tab.visit(address("studies", "heard"))
    tab.page.get_by_role("link", name="Listen", exact=True).click()
    form = tab.panel("New test")
    form.get_by_label("Name", exact=True).fill("<b>mine</b>")
    form.get_by_label("Method").select_option("mushra")
    form.get_by_text("Each listener gets 1 trial").wait_for()
    form.get_by_role("button", name="Make the test").click()

    test = tab.panel("<b>mine</b>")
    link = test.get_by_label("The listeners' link").input_value()
    Listener(link).join().take(corpus, "mushra", opinion)
    test.get_by_text("1 of").first.wait_for()
    assert "70.0" in test.get_by_role("row", name="good").inner_text()
    assert tab.serious_violations() == []

    tab.page.on("dialog", lambda dialog: dialog.accept())
    test.get_by_role("button", name="Close").click()
    test.get_by_text("The test is closed.").wait_for()
    assert Listener(link).call("GET", "/test").status_code == 401
