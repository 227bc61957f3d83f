"""The players in each browser, judged by the samples that they send to the sound device."""

import numpy as np
import pytest
import scipy.signal
import soundfile

from earbench.client import LocalPair
from tests.dashboard.helpers import address, write_long_pair, write_stereo_pair

RATE = 16_000
BEEP = np.float32(0.2 * np.sin(np.arange(RATE // 5)) * np.hanning(RATE // 5))
IS_PLAYING = "document.querySelector('.play').textContent == 'Pause'"
POSITION = "Number(document.querySelector('.clock').textContent.slice(2, 7))"


def item(name, query=""):
    return address("studies", "played", "items", name) + query


@pytest.fixture(scope="module")
def signals(demo, speech, tmp_path_factory):
    """Stores the study `played`, and an older build of one item. Gives what each file holds."""
    folder = tmp_path_factory.mktemp("played")
    clean = 0.5 * speech[: 2 * RATE]
    made = {
        "clean": clean,
        "old": np.pad(0.9 * clean, (1600, 0)),
        "after": np.concatenate([clean, np.zeros(1600), BEEP, np.zeros(800)]),
        "inserted": np.concatenate([clean[:RATE], BEEP, clean[RATE:]]),
    }
    for name, samples in made.items():
        soundfile.write(folder / f"{name}.wav", samples, RATE, "FLOAT")
    for study, name, file in [
        ("played before", "after", "old"),
        ("played", "after", "after"),
        ("played", "inserted", "inserted"),
    ]:
        pair = LocalPair(name, folder / "clean.wav", folder / f"{file}.wav")
        demo.client.wait(demo.client.submit(study, [pair], measures=["quality"]))
    for name, files in {
        "long": write_long_pair(folder, speech, seconds=61),
        "stereo": write_stereo_pair(folder, clean),
    }.items():
        demo.client.evaluate(*files, measures=["snr"], study="played", item=name)
        made[name] = [soundfile.read(file, dtype="float32")[0] for file in files]
    return made


def start_of(part, whole):
    """Where `part` fits best."""
    energy = scipy.signal.fftconvolve(whole**2, np.ones(len(part)), "valid")
    return int((energy - 2 * scipy.signal.correlate(whole, part, "valid")).argmin())


def assert_holds(whole, part):
    whole = np.pad(whole, len(part))
    np.testing.assert_allclose(whole[start_of(part, whole) :][: len(part)], part, atol=1e-3)


def play_for(user, seconds):
    user.wait_for(f"{POSITION} > {user.value_of(POSITION) + seconds}")


def test_a_switch_and_a_join_of_chunks_slip_no_sample(user, signals):
    reference, degraded = signals["long"]
    user.visit(item("long"))
    user.wait_for_text(".phones", "Zoom in to 60 s or less")
    assert not any(
        "/long/audio" in path or "/long/phones" in path for path in user.network.requests
    )
    # With the second chunk at hand, a slow machine cannot open a gap.
    user.drag(".overlay", 21 / 61)
    user.press(" ")
    play_for(user, 0.05)
    user.press(" ")
    user.record()

    user.drag(".overlay", 19.6 / 61)
    user.press(" ")
    user.wait_for(f"{POSITION} > 20.2")
    user.press("x")
    play_for(user, 0.3)
    user.press(" ")
    output = np.trim_zeros(user.record()[0])

    start = start_of(output[: RATE // 4], degraded)
    assert start == pytest.approx(19.6 * RATE, abs=0.1 * RATE)
    is_degraded, is_reference = (
        np.abs(output - side[start:][: len(output)]) < 1e-4 for side in (degraded, reference)
    )
    left, arrived = is_degraded.argmin(), len(output) - is_reference[::-1].argmin()
    assert 20.1 * RATE - start < left <= arrived < left + 0.03 * RATE < len(output) - 0.1 * RATE


def test_a_loop_repeats_the_window_and_the_level_can_be_matched(user, signals):
    user.visit(address("studies", "played before", "items", "after") + "?start_s=0.5&end_s=1")
    for control in ("Loop", "Match level", "Reference"):
        user.click(control)
    user.press(" ")
    user.wait_for(f"{IS_PLAYING} && window.hasSounded")
    user.wait_for(f"tapped.currentTime > {user.value_of('tapped.currentTime') + 1.1}")
    user.press(" ")
    assert_holds(user.record()[0], np.tile(0.9 * signals["clean"][RATE // 2 : RATE], 2))


def test_keys_stay_the_players_after_a_click_and_zoom_adds_no_step_to_back(user, signals):
    user.visit(item("long"))
    checked = "label:has(:checked)"
    for control in ("Later", "Loop", "Reference"):
        user.click(control)
        before = user.texts(checked)
        user.press(" ")
        assert user.value_of(IS_PLAYING)
        user.press(" ")
        assert (user.value_of(IS_PLAYING), user.texts(checked)) == (False, before)
    user.click("Degraded")
    position = user.value_of(POSITION)
    user.press("ArrowRight")
    assert user.value_of(POSITION) == pytest.approx(position + 3.05, abs=0.02)
    assert "Degraded" in user.texts(checked)

    user.visit(item("after"))
    steps = user.value_of("history.length")
    user.drag(".overlay", 0.25, 0.75)
    user.wait_for_text(".clock", "0:00.50")
    with user.network.holding("/spectrograms"):
        user.click("Zoom in")
        user.click("Zoom in")
        user.wait_for_text(".transport [role=status]", "Loading")
    user.press(" ")
    user.settle()
    query = "new URLSearchParams(location.hash.split('?')[1])"
    assert user.value_of(f"{query}.get('end_s') - {query}.get('start_s')") == pytest.approx(
        0.25, abs=0.01
    )
    assert user.value_of("history.length") == steps


def test_a_control_that_was_reached_by_tab_keeps_its_keys(user, signals):
    user.visit(item("after"))
    user.click("Degraded")
    user.press("Tab", " ")
    assert user.texts("label:has([type=checkbox]:checked)") == ["Loop"]
    assert not user.value_of(IS_PLAYING)


@pytest.mark.parametrize(
    ("name", "offer"), [("after", "Go to outside speech"), ("inserted", "200 ms of inserted audio")]
)
def test_what_alignment_leaves_out_is_seen_and_heard(user, signals, name, offer):
    user.visit(item(name))
    user.click(offer)
    user.wait_for("location.hash.includes('clock=degraded')")
    user.settle()
    assert "As recorded" in user.texts("label:has(:checked)")
    # The beep is at 2,546 Hz, and the reference is silent there.
    brightest = """((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 255 - 81, canvas.width, 1);
        return Math.max(...data.filter((_, at) => at % 4 === 1));
    })(document.querySelector(".lane.degraded canvas"))"""
    assert user.value_of(brightest) > 230

    with user.network.holding("/audio"):
        user.press(" ")
        user.wait_for_text(".transport [role=status]", "Loading")
    assert_holds(user.hear()[0], BEEP)
    assert user.texts(".transport [role=status]") == [""]


def test_stereo_plays_as_stereo_and_each_channel_and_play_by_itself(user, signals):
    _, plays = signals["stereo"]
    first = plays[RATE // 2 : RATE].T
    user.visit(item("stereo", "?start_s=0.5&end_s=1"))
    user.wait_for_text(".distance", "at worst 0.0 dB")
    user.press(" ")
    for ear, expected in zip(user.hear(), first, strict=True):
        assert_holds(ear, expected)

    user.visit(item("stereo", "?start_s=0.5&end_s=1&play=1"))
    user.click("Right")
    user.wait_for("!document.querySelector('.distance').textContent.includes('at worst 0.0 dB')")
    user.click("Solo")
    user.press(" ")
    for ear in user.hear():
        assert_holds(ear, first[1])
    assert any("audio?channel=1&end_s=20&play=1" in path for path in user.network.requests)


def test_the_old_build_is_played_in_step_with_the_new_at_the_fault(user, signals):
    user.visit(address("studies", "played", "compare") + "?baseline=played+before&item=after")
    user.wait_for_text(".panel", "after, around 2.1")
    assert "As recorded" in user.texts("label:has(:checked)")
    user.click("Play")
    new = np.trim_zeros(user.hear()[0])
    assert_holds(new, BEEP)

    user.press("x", " ")
    old = np.trim_zeros(user.hear()[0])
    assert len(old) > RATE // 2
    np.testing.assert_allclose(old[: RATE // 2], 0.9 * new[: RATE // 2], atol=1e-3)
