import shutil

import numpy as np
import pytest
import scipy.stats
import soundfile

from earbench.conditions import Chain, Signal, degrade
from earbench.conditions.extension.bands import (
    Narrowband,
    envelopes_of,
    in_context,
    true_envelopes,
    true_predictors,
)
from earbench.conditions.extension.designs import DESIGNS
from earbench.conditions.extension.joint import JointMixture
from earbench.conditions.extension.model import load_estimator, save_estimators
from earbench.conditions.extension.phonetic import pause_attenuation
from earbench.conditions.extension.regression import Regression, cheapest_level
from earbench.conditions.extension.training import read_examples, train
from earbench.errors import InputError
from tests.conditions.helpers import RATE, band_db, snr_db, white


@pytest.fixture(scope="module")
def examples(speech_files):
    return read_examples(speech_files[0].parent)


@pytest.fixture(scope="module")
def model(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "extenders.npz"
    save_estimators(path, train(examples))
    return path


def correlated(correlation, count=20_000):
    covariance = [[1, correlation], [correlation, 1]]
    return np.random.default_rng(0).multivariate_normal([3, -1], covariance, count)


def test_the_mixtures_density_agrees_with_scipy():
    rows = np.random.default_rng(0).standard_normal((2000, 3)) ** 2
    mixture = JointMixture.fit(rows, 4)
    parts = zip(mixture.weights, mixture.means, mixture.covariances, strict=True)
    density = sum(w * scipy.stats.multivariate_normal(m, c).pdf(rows) for w, m, c in parts)
    assert np.allclose(mixture.log_likelihoods(rows), np.log(density))


def test_regression_follows_a_curve():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (8000, 1))
    regression = Regression.fit(x, x**2 + rng.normal(0, 0.1, x.shape), np.eye(1), 16)
    assert np.abs(regression.estimate(x) - x**2).mean() < 0.05


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_mutual_information_of_a_gaussian(correlation):
    x, y = np.hsplit(correlated(correlation), 2)
    bits = Regression.fit(x, y, np.eye(1), 2).mutual_information(x, y)
    assert bits == pytest.approx(-np.log2(1 - correlation**2) / 2, abs=0.02)


@pytest.mark.parametrize("penalty", [1, 5, 100])
def test_the_cheapest_level_is_the_expectile(penalty):
    rng = np.random.default_rng(0)
    draws = np.concatenate([rng.normal(0, 1, 60_000), rng.normal(6, 2, 140_000)])
    level = cheapest_level(np.array([[0.3, 0.7]]), np.array([[0.0, 6]]), np.array([1, 2]), penalty)
    assert level[0] == pytest.approx(scipy.stats.expectile(draws, 1 / (1 + penalty)), abs=0.03)


def test_context_puts_neighbours_side_by_side():
    assert in_context(np.array([[1], [2], [3]]), 1).tolist() == [[1, 1, 2], [1, 2, 3], [2, 3, 3]]


@pytest.mark.parametrize("excitation", ["shifted", "turned"])
def test_true_envelopes_restore_the_high_bands_power(speech, excitation):
    narrow = Narrowband(degrade(speech, RATE, "telephone"))
    restored = narrow.extended(true_envelopes(speech), excitation)
    for low in (3600, 5000, 6400):
        wanted = band_db(speech, low, low + 1400)
        assert band_db(restored, low, low + 1400) == pytest.approx(wanted, abs=2)


@pytest.mark.parametrize(("excitation", "image_hz"), [("modulated", 5000), ("folded", 7000)])
def test_an_excitation_is_what_modulation_in_time_gives(excitation, image_hz):
    time = np.arange(RATE) / RATE
    tone = np.sin(2 * np.pi * 1000 * time) + 0.3 * white(1) / 0.05
    narrow = Narrowband(degrade(0.1 * tone, RATE, "telephone"))
    extended = narrow.extended(np.zeros((len(narrow.power), 10)), excitation)
    spectrum = np.abs(np.fft.rfft(extended))
    assert 3600 + spectrum[3600:].argmax() == image_hz


def test_lp_coefficients_give_the_same_envelopes_as_cepstra(speech):
    assert np.allclose(envelopes_of(true_predictors(speech, 9)), true_envelopes(speech), atol=0.05)


def test_a_rectangular_window_overstates_the_high_band(examples):
    leaky, tight = (examples[name].targets[:, 0] for name in ("hmm-rectangular", "hmm-static"))
    assert np.mean(leaky - tight) > np.log(2)
    assert len(leaky) == pytest.approx(len(examples["hmm"].rows) / 2, rel=0.01)


@pytest.mark.parametrize("before", ["gain:-12", "delay:40", "delay:6.3,gain:3"])
def test_gain_or_delay_in_the_training_chain_changes_nothing(examples, speech_files, before):
    changed = read_examples(speech_files[0].parent, f"{before},telephone", minutes=0.01)
    for name, own in changed.items():
        usual = examples[name].targets[: len(own.rows)]
        assert np.quantile(np.abs(own.targets - usual)[:, 0], 0.95) < 0.01


def test_frames_labelled_s_or_z_are_loud_in_the_high_band(examples):
    levels = examples["phonetic"].targets[:, 0]
    sibilant = np.isin(examples["phonetic"].phones, ["s", "z"])
    assert 0.05 < sibilant.mean() < 0.2
    assert levels[sibilant].mean() - levels[~sibilant].mean() > np.log(100)


def test_weak_fricatives_are_suppressed_more_than_other_sounds(examples, model):
    own, hmm = examples["phonetic"], load_estimator(model, "phonetic")
    cut = hmm.envelopes.estimate(own.rows)[:, 0] - hmm.estimate(own.rows)[:, 0]
    weak = np.isin(own.phones, ["f", "v", "th", "dh", "hh"])
    assert cut[weak].mean() > 3 * cut[~weak].mean() > 0


def test_a_noisy_pause_is_attenuated_and_speech_is_not(speech):
    paused = degrade(np.concatenate([speech, np.zeros(RATE)]), RATE, "noise:25,telephone")
    narrow = Narrowband(paused)
    cut_db = pause_attenuation(narrow) * 10 / np.log(10)
    assert cut_db[-70:-10].mean() > 9
    assert not cut_db[narrow.log_level > narrow.speech_log_level].any()


def test_the_systems_and_components_can_be_chosen(speech_files):
    own = read_examples(speech_files[0].parent, systems=["gmm-memory-2"])
    [(name, estimator)] = train(own, components=4).items()
    assert (name, estimator.projection.shape) == ("gmm-memory-2", (50, 10))
    assert len(estimator.mixture.weights) == 4
    for components in (3, 128):
        with pytest.raises(InputError, match="power of two"):
            train(own, components=components)
    with pytest.raises(InputError, match="no system 'gm'"):
        read_examples(speech_files[0].parent, systems=["gm"])


@pytest.mark.parametrize("system", DESIGNS)
def test_an_extender_adds_a_high_band_and_leaves_the_telephone_band(speech, model, system):
    narrow = degrade(speech, RATE, "telephone")
    step = f"extend:{system}:'{model}'"
    extended = degrade(narrow, RATE, step)
    assert snr_db(*(degrade(x, RATE, "lowpass:3250") for x in (narrow, extended))) > 50
    assert band_db(extended, 4000, 8000) == pytest.approx(band_db(speech, 4000, 8000), abs=10)
    assert snr_db(extended, degrade(narrow, RATE, f"gain:-30,{step},gain:30")) > 40
    assert not degrade(np.zeros(RATE), RATE, step).any()


def test_the_strengths_grow_more_cautious(speech, model):
    chains = [f"telephone,extend:phonetic:'{model}':{strength}" for strength in "ABC"]
    levels = [band_db(degrade(speech, RATE, chain), 4600, 4900) for chain in chains]
    assert np.diff(levels) == pytest.approx([-3, -3], abs=0.3)


@pytest.mark.parametrize(("rate", "final_rate"), [(8000, 16000), (48000, 48000)])
def test_the_extended_band_is_not_resampled_away(model, rate, final_rate):
    result = Chain.parse("extend", model.parent).apply(Signal(white(1, rate), rate))
    assert (result.rate, len(result.samples)) == (final_rate, final_rate)


def test_without_transcripts_only_the_phonetic_system_is_missing(speech_files, tmp_path):
    for file in speech_files:
        shutil.copy(file, tmp_path)
    save_estimators(tmp_path / "extenders.npz", train(read_examples(tmp_path)))
    assert Chain.parse("extend:hmm", tmp_path).steps
    with pytest.raises(InputError, match=r"no phonetic extender.*transcripts"):
        Chain.parse("extend:phonetic", tmp_path)


@pytest.mark.parametrize(("rate", "message"), [(8000, "needs 16000"), (16000, "needs 20 s")])
def test_training_refuses_narrowband_or_too_little_speech(tmp_path, rate, message):
    soundfile.write(tmp_path / "a.wav", white(2, rate), rate)
    with pytest.raises(InputError, match=message):
        train(read_examples(tmp_path))


def test_a_missing_or_foreign_model_says_how_to_make_one(tmp_path):
    with pytest.raises(InputError, match=r"model=PATH.*train-extenders"):
        Chain.parse("extend", tmp_path)
    np.savez(tmp_path / "extenders.npz", version=1)
    with pytest.raises(InputError, match="of this release"):
        Chain.parse("extend", tmp_path)
    (tmp_path / "extenders.npz").write_text("not a model")
    with pytest.raises(InputError, match="train-extenders"):
        Chain.parse("extend", tmp_path)
