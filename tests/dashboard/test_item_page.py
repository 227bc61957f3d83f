import pytest

from tests.dashboard.helpers import LOSSY_ITEM, SPEECH, address, write_long_pair, write_stereo_pair

expect = pytest.importorskip("playwright.sync_api").expect

# Notes what the page asks of Web Audio, and lets it happen.
WATCH_AUDIO = """
    window.started = [];
    window.gains = new Map();
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (at, offset, seconds) {
        started.push({ at, offset, seconds, channels: this.buffer.numberOfChannels });
        return start.call(this, at, offset, seconds);
    };
    const { setTargetAtTime } = AudioParam.prototype;
    AudioParam.prototype.setTargetAtTime = function (target, ...rest) {
        gains.set(this, target);
        return setTargetAtTime.call(this, target, ...rest);
    };
"""


@pytest.fixture
def tab(open_tab, demo):
    return open_tab(demo.url)


def gains(tab):
    return tab.page.evaluate("() => [...gains.values()]")


def test_switching_only_moves_the_gains_of_one_playing_buffer(tab):
    tab.page.add_init_script(WATCH_AUDIO)
    tab.visit(address("studies", SPEECH, "items", LOSSY_ITEM))
    tab.page.keyboard.press("Space")
    expect(tab.page.locator(".clock")).not_to_contain_text("0:00.00 /")
    assert gains(tab) == [0, 1]

    tab.page.keyboard.press("x")
    expect(tab.page.get_by_role("radio", name="Reference")).to_be_checked()
    assert gains(tab) == [1, 0]
    assert [piece["channels"] for piece in tab.page.evaluate("() => started")] == [2]

    tab.page.get_by_label("Match level").check()
    assert 0.9 < gains(tab)[0] < 1, "lost frames leave the degraded file a little weaker"


def test_a_long_item_comes_in_windows_and_chunks_that_join_exactly(tab, demo, speech, tmp_path):
    files = write_long_pair(tmp_path, speech, seconds=70)
    demo.client.evaluate(*files, measures=["snr"], study="long", item="long")
    tab.page.add_init_script(WATCH_AUDIO)
    tab.visit(address("studies", "long", "items", "long"))
    expect(tab.panel("Listen")).to_contain_text("Zoom in to 60 s or less")
    assert not any("/long/audio" in url or "/long/phones" in url for url in tab.requests)

    tab.visit(address("studies", "long", "items", "long") + "?start_s=19&end_s=21.5")
    expect(tab.panel("Listen")).to_contain_text("substituted")
    tab.page.get_by_role("button", name="Play").click()
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Play")).to_be_visible()
    tab.page.evaluate("() => started.splice(0)")

    # Both chunks are at hand now, so a slow machine cannot open a gap.
    tab.page.get_by_label("Loop").check()
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("() => started.length >= 3")
    first, second, again = tab.page.evaluate("() => started")[:3]
    assert [(piece["offset"], piece["seconds"]) for piece in (first, second, again)] == [
        (19, 1),
        (0, 1.5),
        (19, 1),
    ]
    assert second["at"] == pytest.approx(first["at"] + 1, abs=1e-6)
    assert again["at"] == pytest.approx(second["at"] + 1.5, abs=1e-6)


def test_a_click_seeks_and_a_drag_zooms(tab, demo):
    seconds = demo.client.item(SPEECH, LOSSY_ITEM).diagnostics.reference_seconds
    tab.visit(address("studies", SPEECH, "items", LOSSY_ITEM))
    overlay = tab.page.locator(".overlay")
    width = overlay.bounding_box()["width"]
    overlay.click(position={"x": width * 1.25 / seconds, "y": 50})
    expect(tab.page.locator(".clock")).to_contain_text("0:01.2")

    places = [{"x": width * time / seconds, "y": 50} for time in (2.05, 3.05)]
    overlay.drag_to(overlay, source_position=places[0], target_position=places[1])
    expect(tab.page.locator(".clock")).to_contain_text("0:02.0")
    assert "end_s=3.0" in tab.page.url
    tab.page.get_by_role("button", name="Whole").click()
    expect(tab.page.locator(".time-axis")).to_contain_text("0:00")


def test_the_marked_errors_are_those_that_were_scored(tab, demo):
    counts = demo.client.item(SPEECH, LOSSY_ITEM).scores["phone_accuracy"].details
    tab.visit(address("studies", SPEECH, "items", LOSSY_ITEM))
    said = tab.page.get_by_role("list", name="Phones in the reference")
    expect(said.locator(".hit")).to_have_count(counts["hits"])
    expect(said.locator(".substitution")).to_have_count(counts["substitutions"])
    expect(tab.page.locator(".phone.insertion")).to_have_count(counts["insertions"])
    assert tab.download(tab.panel("Listen"), "Spectrograms as PNG").startswith(b"\x89PNG")


def test_stereo_plays_as_stereo_and_each_channel_and_play_is_shown(tab, demo, speech, tmp_path):
    demo.client.evaluate(
        *write_stereo_pair(tmp_path, speech), measures=["snr"], study="2", item="2"
    )
    tab.page.add_init_script(WATCH_AUDIO)
    tab.visit(address("studies", "2", "items", "2"))
    expect(tab.panel("Scores").get_by_role("columnheader", name="Right")).to_be_visible()
    expect(tab.panel("Diagnostics")).to_contain_text("Change in balance")
    expect(tab.panel("Listen")).to_contain_text("at worst 0.0 dB")
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("() => started.at(-1)?.channels === 4")

    tab.page.get_by_role("radio", name="Left").press("ArrowRight")
    expect(tab.panel("Listen")).not_to_contain_text("at worst 0.0 dB")
    tab.page.get_by_label("Occurrence").select_option(index=1)
    tab.settle()
    tab.page.get_by_label("Loop").check()
    tab.page.get_by_label("Solo").check()
    if tab.page.get_by_role("button", name="Play").count():
        tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("() => started.at(-1).channels === 2")
    assert any("audio?channel=1&end_s=20&play=1" in url for url in tab.requests)
    assert tab.serious_violations() == []
