import numpy as np
import pytest

from earbench.audio.framing import runs
from earbench.conditions import Chain, degrade
from earbench.conditions.channels import lost_frames
from earbench.errors import InputError
from tests.conditions.helpers import RATE, needs_ffmpeg, snr_db, white


@pytest.mark.parametrize(("burst", "mean_run"), [(None, 1 / 0.9), (1, 1), (4, 4)])
def test_losses_have_the_share_and_burst_length_asked_for(burst, mean_run):
    lost = lost_frames(100_000, 10, burst, np.random.default_rng(0))
    assert lost.mean() == pytest.approx(0.1, rel=0.05)
    assert np.diff(runs(lost)).mean() == pytest.approx(mean_run, rel=0.05)


def test_a_lost_frame_is_silent_or_a_fainter_repeat():
    sent = white().reshape(-1, 320)
    silent, repeated = (
        degrade(sent.ravel(), RATE, f"loss:20:fill={fill}").reshape(-1, 320)
        for fill in ("silence", "repeat")
    )
    lost = ~silent.any(axis=1)
    assert 10 < lost.sum() < 30
    assert np.array_equal(silent[~lost], sent[~lost])
    assert np.allclose(repeated[1:][lost[1:]], 0.7 * repeated[:-1][lost[1:]])


def test_clipping_stops_at_its_level():
    assert np.allclose(degrade(white(), RATE, "clip:-20"), np.clip(white(), -0.1, 0.1))


def test_an_echo_is_a_late_weak_copy():
    impulse = np.eye(1, RATE, 100)[0]
    heard = degrade(impulse, RATE, "echo:50:20")
    assert np.flatnonzero(heard).tolist() == [100, 900]
    assert heard[900] == pytest.approx(0.1)


@pytest.mark.parametrize("ms", [40, -40])
def test_a_jump_moves_what_follows_it(ms):
    sent, shift = white(), 16 * ms
    heard = degrade(sent, RATE, f"jump:{ms}:at=1")
    assert np.array_equal(heard[:RATE], sent[:RATE])
    assert np.array_equal(heard[RATE + 1000 + shift :], sent[RATE + 1000 :])


def test_a_delay_loses_nothing():
    assert np.array_equal(degrade(white(), RATE, "delay:10"), np.pad(white(), (160, 0)))


def test_a_jump_after_the_end_is_refused():
    with pytest.raises(InputError, match="ends at 2 s"):
        degrade(white(), RATE, "jump:20:at=3")


@pytest.fixture
def trace(tmp_path):
    path = tmp_path / "trace.txt"
    path.write_bytes(b"0\r\n" * 20 + b"1\r\n" * 10)
    return path


def test_a_trace_plays_from_its_start_and_is_looped(trace):
    heard = degrade(white(), RATE, f"loss:trace='{trace}'").reshape(-1, 320)
    assert runs(~heard.any(axis=1)).tolist() == [[20, 30], [50, 60], [80, 90]]


@needs_ffmpeg
@pytest.mark.parametrize("codec", ["opus:24", "amr-wb"])
def test_a_decoder_conceals_the_frames_of_a_trace(trace, codec):
    whole, lossy = (degrade(white(), RATE, codec + rest) for rest in ("", f":trace='{trace}'"))
    assert np.allclose(lossy[: 19 * 320], whole[: 19 * 320], atol=1e-4)
    gap = slice(27 * 320, 29 * 320)
    assert lossy[gap].any()
    assert snr_db(whole[gap], lossy[gap]) < 3


@pytest.mark.parametrize(("text", "found"), [("0\n2\n", "'2'"), ("\n", "nothing")])
def test_a_trace_of_other_values_is_refused(trace, text, found):
    trace.write_text(text)
    with pytest.raises(InputError, match=f"only 0 and 1, but holds {found}"):
        Chain.parse(f"loss:trace='{trace}'")


@pytest.mark.parametrize("chain", ["loss", "loss:5:trace='{}'", "opus:loss=5:trace='{}'"])
def test_losses_come_from_one_source(trace, chain):
    with pytest.raises(InputError, match=r"give a .*trace"):
        Chain.parse(chain.format(trace))
