"""The papers' findings, on recorded talkers whom nothing was trained on."""

import numpy as np
import pytest

import earbench
from earbench.audio.decode import read_recording
from earbench.conditions import Chain, Signal, degrade
from earbench.conditions.extension.bands import Narrowband, true_envelopes
from earbench.conditions.extension.extend import Extend
from earbench.conditions.extension.model import save_estimators
from earbench.conditions.extension.training import read_examples, train
from tests.conditions.helpers import RATE, mean_score, needs_ffmpeg, unheard_sentences

# Those whose excitation leaves no gaps in the high band.
FILLING = ["gmm", "gmm-deltas", "gmm-memory-2", "asymmetric"]
NIST_MOS = {None: 4.82, 0: 3.96, 0.1: 3.61, 0.5: 3.11, 1: 2.79, 2: 2.11, 5: 1.32}


@pytest.fixture(scope="module")
def sentences(data_dir):
    return unheard_sentences(data_dir)


@pytest.fixture(scope="module")
def model(data_dir, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "extenders.npz"
    examples = read_examples(data_dir / "speech" / "train", minutes=3, systems=FILLING)
    save_estimators(path, train(examples))
    return path


@needs_ffmpeg
@pytest.mark.parametrize(
    "rising",
    [
        [f"msin,flat1,level,mnru:{q}:nb" for q in (6, 12, 18, 24, 30, 200)],
        [f"mnru:{q}" for q in (5, 15, 25, 35, 45, 200)],
        [f"amr-wb:{bitrate}" for bitrate in (8.85, 12.65, 23.85)],
    ],
)
def test_pesq_ranks_the_anchors_as_bauer_found(sentences, rising):
    pytest.importorskip("pesq")
    references = [degrade(one[: 4 * RATE], RATE, "p341,level") for one in sentences]
    assert np.all(np.diff([mean_score(references, chain, "pesq_wb") for chain in rising]) > 0)


@needs_ffmpeg
def test_phone_accuracy_follows_nists_listeners(data_dir):
    files = sorted((data_dir / "speech" / "dev").rglob("*.flac"))[::5]
    signals = [Signal(degrade(read_recording(f).samples, RATE, "level"), RATE) for f in files]
    accuracies = []
    for ber in NIST_MOS:
        chain = Chain.parse("" if ber is None else f"amr-nb:4.75:ber={ber}")
        results = [
            earbench.score(a.samples, b.samples, sample_rate=RATE, measures=["phone_accuracy"])
            for a, b in zip(signals, chain.apply_all(signals, range(len(files))), strict=True)
        ]
        accuracies.append(np.mean([result.scores["phone_accuracy"].value for result in results]))
    assert np.all(np.diff(accuracies) < 0)
    assert np.corrcoef(accuracies, list(NIST_MOS.values()))[0, 1] > 0.9


@pytest.mark.parametrize(
    ("enhancer", "measure"),
    [("mmse", "pesq_nb"), ("subspace", "pesq_nb"), ("pklt", "seg_snr"), ("subtraction", "seg_snr")],
)
@pytest.mark.parametrize("noise", ["noise:5:white", "noise:5:speech"])
def test_each_enhancer_helps(sentences, noise, enhancer, measure):
    pytest.importorskip("pesq")
    before = mean_score(sentences, noise, measure)
    assert mean_score(sentences, f"{noise},{enhancer}", measure) > before + 0.1


def test_every_ideal_mask_beats_every_enhancer_on_stoi(sentences):
    def stoi(steps):
        return [mean_score(sentences, f"noise:5,{step}", "stoi") for step in steps]

    masks = stoi(["ibm:stft", "ibm:gammatone", "ibm:gammachirp"])
    assert min(masks) > max(stoi(["subtraction", "mmse", "subspace"]))


def test_an_extender_halves_the_distance(sentences, model):
    chains = [f"telephone,extend:{system}:'{model}'" for system in FILLING]
    distances = [mean_score(sentences, chain, "lsd_hb") for chain in chains]
    assert max(distances) < mean_score(sentences, "telephone", "lsd_hb") / 2


def test_the_asymmetric_cost_overestimates_less_often(sentences, model):
    wideband = np.concatenate(sentences)
    narrow = Narrowband(degrade(wideband, RATE, "telephone"))
    truth = true_envelopes(wideband)[:, 0]
    even, cautious = (
        np.mean(Extend(system="asymmetric", model=model, penalty=p).envelopes(narrow)[:, 0] > truth)
        for p in (1, None)
    )
    assert cautious < even - 0.1
