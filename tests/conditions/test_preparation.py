import numpy as np
import pytest
import scipy.linalg
import scipy.signal

from earbench.audio.level import active_level
from earbench.conditions import degrade
from tests.conditions.helpers import RATE, power_db, snr_db


@pytest.fixture
def vector(data_dir):
    return lambda name: np.fromfile(data_dir / "vectors" / "itu-stl" / name, "<i2") / 32768


def gain_db(chain, hertz, rate):
    tone = 0.1 * np.sin(2 * np.pi * hertz * np.arange(2 * rate) / rate)
    middle = slice(rate // 2, -rate // 2)
    return power_db(degrade(tone, rate, chain)[middle]) - power_db(tone[middle])


def test_level_sets_the_active_level(speech):
    assert active_level(degrade(speech, RATE, "level:-31"), RATE).level_db == pytest.approx(
        -31, abs=0.1
    )


def test_level_agrees_with_the_itu_vector(vector):
    ours = degrade(vector("voice.src"), RATE, "level:-30")
    assert power_db(ours) == pytest.approx(power_db(vector("voice.nrm")), abs=0.05)


@pytest.mark.parametrize("rate", [8000, 16000, 44100])
def test_the_telephone_band_is_3_db_down_at_its_edges(rate):
    gains = [gain_db("telephone", hertz, rate) for hertz in (300, 1000, 3400)]
    assert gains == pytest.approx([-3, 0, -3], abs=0.1)
    assert max(gain_db("telephone", hertz, rate) for hertz in (100, 3800)) < -60


@pytest.mark.parametrize("rate", [8000, 16000])
def test_potsband_is_two_chebyshev_filters_3_db_down_at_the_same_edges(rate):
    hertz, expected = [100, 300, 1000, 3400, 3800], 0
    for edge, kind, ratio in ((300, "highpass", 1 / 4.35), (3400, "lowpass", 4.35)):
        stop = np.arctan(ratio * np.tan(np.pi * edge / rate)) * rate / np.pi
        design = scipy.signal.cheby2(3, 50, stop, kind, fs=rate)
        expected += 20 * np.log10(np.abs(scipy.signal.freqz(*design, hertz, fs=rate)[1]))
    gains = [gain_db("potsband", each, rate) for each in hertz]
    assert gains == pytest.approx(expected, abs=0.1)
    assert gains[1:4] == pytest.approx([-3, 0, -3], abs=0.1)


def test_the_low_band_gives_back_a_missing_fundamental():
    harmonics = np.sin(2 * np.pi * 120 * np.outer(np.arange(RATE) / RATE, range(3, 9))).sum(axis=1)
    added = np.abs(np.fft.rfft(degrade(harmonics / 20, RATE, "low-band") - harmonics / 20))
    assert added.argmax() == 120
    assert added[340:].max() < added[120] / 100


def test_companding_is_g711_without_its_band_limit():
    tone = 0.3 * np.sin(2 * np.pi * 6011 * np.arange(RATE) / RATE)
    assert np.array_equal(degrade(tone, RATE, "compand:a"), degrade(tone, 8000, "g711:a"))


@pytest.mark.parametrize(
    ("chain", "name", "delay"),
    [
        ("p341", "testp341.ref", 295.5),
        ("msin", "testmsin.ref", 92),
        ("flat1", "testfla1.ref", 83.5),
    ],
)
def test_filters_follow_the_itu_vectors(vector, chain, name, delay):
    source, filtered = vector("test.src"), vector(name)
    # The ITU's filter is the one that best turns the source into its output.
    lagged = scipy.linalg.toeplitz(source, np.zeros(int(2 * delay) + 1))
    unclipped = np.abs(filtered) < 0.999
    taps = np.linalg.lstsq(lagged[unclipped], filtered[unclipped])[0]
    impulse = scipy.signal.unit_impulse(RATE, "mid")
    responses = np.abs([np.fft.rfft(taps, RATE), np.fft.rfft(degrade(impulse, RATE, chain))])
    theirs, ours = 20 * np.log10(responses + 1e-9)

    assert np.abs(ours - theirs)[theirs > -3].max() < 0.5
    for edge_db in (-3, -20):
        edges = [np.flatnonzero(gain > edge_db)[[0, -1]] for gain in (ours, theirs)]
        assert edges[0] == pytest.approx(edges[1], abs=12)
    assert ours[theirs < -50].max(initial=-99) < -35


@pytest.mark.parametrize(("law", "name"), [("a", "sweep-r.a-a"), ("mu", "sweep-r.u-u")])
def test_g711_is_bit_exact_on_every_sample_value(vector, law, name):
    assert np.array_equal(degrade(vector("sweep.src"), 8000, f"g711:{law}"), vector(name))


def test_the_mnru_measures_as_the_itu_vector_does(vector):
    sine = vector("sine.src")
    ours = snr_db(degrade(sine, 8000, "mnru:150"), degrade(sine, 8000, "mnru:20"))
    assert ours == pytest.approx(snr_db(vector("sine-q99.unx"), vector("sine-q20.unx")), abs=0.5)
