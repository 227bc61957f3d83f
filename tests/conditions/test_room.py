import numpy as np
import pytest
import soundfile

from earbench.conditions import degrade
from earbench.errors import InputError
from tests.conditions.helpers import RATE, power_db, white

IMPULSE = np.eye(1, 2 * RATE, 100)[0]


@pytest.mark.parametrize(("rt60", "drr"), [(0.3, 0), (1.0, 10)])
def test_a_generated_room_has_the_decay_and_balance_asked_for(rt60, drr):
    power = np.square(degrade(IMPULSE, RATE, f"room:{rt60}:drr={drr}"), dtype=float)
    assert 10 * np.log10(power[100] / power[101:].sum()) == pytest.approx(drr, abs=0.01)
    # Schroeder's backward integral falls by 20 dB in a third of the reverberation time.
    left = np.cumsum(power[:100:-1])[::-1] / power[101:].sum()
    assert 3 * np.sum((left < 10**-0.5) & (left > 10**-2.5)) / RATE == pytest.approx(rt60, rel=0.1)


def test_a_measured_room_keeps_the_direct_sound_in_place(tmp_path):
    response = np.zeros(RATE)
    response[[500, 1300]] = 0.4, 0.8
    soundfile.write(path := tmp_path / "room.wav", response, RATE, "FLOAT")
    as_measured, drier = (
        degrade(IMPULSE, RATE, f"room:file='{path}'{rest}") for rest in ("", ":drr=20")
    )
    assert np.flatnonzero(np.abs(as_measured) > 1e-3).tolist() == [100, 900]
    assert as_measured[900] / as_measured[100] == pytest.approx(2, rel=1e-3)
    assert drier[900] / drier[100] == pytest.approx(0.1, rel=1e-3)


def test_a_room_keeps_the_power():
    assert power_db(degrade(white(), RATE, "room:0.8")) == pytest.approx(power_db(white()))


def test_a_room_needs_one_source_with_sound_in_it(tmp_path):
    soundfile.write(path := tmp_path / "silent.wav", np.zeros(RATE), RATE)
    for chain in ("room", f"room:0.5:file='{path}'"):
        with pytest.raises(InputError, match="either a reverberation time or a file"):
            degrade(white(), RATE, chain)
    with pytest.raises(InputError, match="is silent"):
        degrade(white(), RATE, f"room:file='{path}'")
