"""What `earbench.score()` takes as audio."""

import io

import numpy as np
import pytest

import earbench
from earbench.errors import InputError
from tests.audio.helpers import RATE, encoded
from tests.scoring.helpers import score_of


def test_an_open_file(speech):
    assert score_of("snr", speech, io.BytesIO(encoded(speech, subtype="FLOAT"))).value == 100


def test_half_precision(speech):
    assert score_of("snr", speech, speech.astype(np.float16)).value > 60


def test_tensors_straight_from_a_model(speech):
    torch = pytest.importorskip("torch")
    tensor = torch.tensor(speech)[None, None]
    assert score_of("snr", speech, tensor.clone().requires_grad_()).value == 100
    assert score_of("snr", speech, tensor.bfloat16()).value > 45


def test_measures_in_place_of_the_rate_are_not_ignored(speech):
    with pytest.raises(InputError, match=r"whole number of hertz, not \['stoi'\]"):
        earbench.score(encoded(speech), encoded(speech), ["stoi"])


def test_an_unknown_option_lists_the_known(speech):
    with pytest.raises(InputError, match=r"^delay: there is no such setting.* delay_ms"):
        earbench.score(speech, speech, RATE, delay=3)
