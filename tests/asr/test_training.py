import itertools
import shutil

import numpy as np
import pytest
import soundfile

from earbench.asr import features
from earbench.asr.dictionary import Dictionary, english
from earbench.asr.hmm import PhoneLoop, segments
from earbench.asr.models import load_model, save_model
from earbench.asr.phones import PHONE_CLASS, read_classes
from earbench.asr.text import words_of
from earbench.asr.training import augment
from earbench.asr.training.corpus import read_corpus
from earbench.asr.training.recipe import train_recogniser
from earbench.asr.transcripts import read_transcript
from earbench.errors import InputError
from tests.asr.helpers import read, text_of, write_corpus


@pytest.fixture
def corpus(tmp_path, speech_files):
    return write_corpus(tmp_path / "corpus", speech_files)


def accuracy(recogniser, file):
    heard = recogniser.recognise(*read(file)).labels
    return read_transcript(text_of(file), recogniser).compare(heard).counts.accuracy


def test_a_model_learns_its_own_alphabet_and_keeps_its_dictionary(corpus, speech_files, tmp_path):
    words = {word for file in speech_files for word in words_of(text_of(file)) if word in english()}
    entries = (f"{word} {' '.join(f'<{p}>' for p in english()[word])}" for word in sorted(words))
    vowels = " ".join(f"<{phone}>" for phone, name in PHONE_CLASS.items() if name == "vowel")
    messages = []
    trained = train_recogniser(
        [corpus],
        dictionary=Dictionary("\n".join(entries)),
        classes=read_classes(f"vowel {vowels}"),
        progress=messages.append,
    )
    [unclassed] = [message for message in messages if "no class" in message]
    assert "<s>" in unclassed and "<ah>" not in unclassed
    save_model(trained, tmp_path / "own.npz")
    recogniser = load_model(tmp_path / "own.npz")
    assert recogniser.classes["<ah>"] == "vowel"
    assert accuracy(recogniser, speech_files[-1]) > 70


def test_a_hybrid_model_learns_and_its_seed_decides_it(corpus, speech_files, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("earbench.asr.training.torch_network.BLOCKS", 3)
    monkeypatch.setattr("earbench.asr.training.tuning._NETWORK_PENALTIES", [-2.0])

    def train(epochs, seed):
        return train_recogniser([corpus], kind="hybrid", epochs=epochs, seed=seed, hours=0.005)

    first, again, other = (train(1, seed).emissions.mixing for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    save_model(train(60, 0), tmp_path / "own.npz")
    recogniser = load_model(tmp_path / "own.npz")
    assert recogniser.ngrams
    assert accuracy(recogniser, speech_files[2]) > 40


def test_numpy_runs_the_network_that_torch_trained():
    torch = pytest.importorskip("torch")
    from earbench.asr.training.torch_network import TrainableNetwork

    torch.manual_seed(0)
    model, log_mels = TrainableNetwork(phone_count=5), torch.randn(1, 90, features.BANDS)
    with torch.no_grad():
        for _ in range(5):
            model(3 * torch.randn(4, 90, features.BANDS) + 1)
        expected = model.head(model.eval()(log_mels)).reshape(90, 15).softmax(dim=1)
    network = model.exported(np.zeros(15))
    found = np.exp(network.log_likelihoods(log_mels[0].numpy(), step=1))
    np.testing.assert_allclose(found, expected.numpy(), atol=1e-4)


def test_the_sequence_loss_is_the_share_of_all_paths_that_have_the_right_phones():
    torch = pytest.importorskip("torch")
    from earbench.asr.training.sequence import sequence_loss

    rng = np.random.default_rng(0)
    moves = np.triu(rng.uniform(0.1, 1, (2, 3, 4)))
    # With no phone following itself, a path of states has only one reading.
    loop = PhoneLoop(moves, rng.uniform(0.1, 1, (2, 3)), 1 - np.eye(2), 1.5, -2.0)
    truths, scores = np.array([[0, 2, 3, 5], [4, 1, 1, 3]]), rng.normal(size=(2, 4, 6))
    paths = np.array(list(itertools.product(range(6), repeat=4)))
    linked = loop.transitions[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    losses = []
    for truth, emitted in zip(truths, scores, strict=True):
        weights = linked * np.exp(1.5 * emitted[np.arange(4), paths].sum(axis=1))
        right = [np.array_equal(segments(path)[0], segments(truth)[0]) for path in paths]
        losses.append(-np.log(weights[right].sum() / weights.sum()) / 4)
    assert sequence_loss(torch.tensor(scores), truths, loop).item() == pytest.approx(
        np.mean(losses)
    )


def test_states_follow_a_change_of_tempo():
    rng = np.random.default_rng(0)
    samples = rng.standard_normal(48000, np.float32) * np.repeat(np.float32([1e-3, 1, 1e-3]), 16000)
    for _ in range(10):
        log_mels, states = augment.perturbed(
            samples, np.repeat([0, 1, 0], 100), augment.Surroundings(), rng
        )
        loudness = log_mels[:, 5:20].mean(axis=1)
        loud = loudness > (np.median(loudness[:50]) + loudness.max()) / 2
        assert np.count_nonzero(loud != states) <= 4


def test_recorded_noise_and_rooms_fill_the_pauses(tmp_path, monkeypatch):
    for name in ("_NOISY_SHARE", "_RECORDED_SHARE_OF_NOISE", "_ROOM_SHARE"):
        monkeypatch.setattr(augment, name, 1)
    rng = np.random.default_rng(0)
    sounds = {"noise": np.sin(np.arange(4000)), "rooms": rng.normal(size=8000) / np.arange(1, 8001)}
    for name, samples in sounds.items():
        (tmp_path / name).mkdir()
        soundfile.write(tmp_path / name / "one.wav", 0.2 * samples, 16000)
    surroundings = augment.Surroundings.read(tmp_path / "noise", tmp_path / "rooms")
    burst = np.pad(rng.standard_normal(8000, np.float32), (0, 24000))
    log_mels, states = augment.perturbed(burst, np.repeat(range(40), 5), surroundings, rng)
    just_after, long_after = log_mels[states == 11], log_mels[states > 30]
    assert just_after[:, 32].mean() > long_after[:, 32].mean() + 0.5
    hum = features.mel_powers(np.float32(sounds["noise"])).mean(axis=0).argmax()
    assert abs(long_after.mean(axis=0).argmax() - hum) <= 1


def test_training_takes_the_layout_that_an_experiment_takes(speech_files, tmp_path):
    for file in speech_files[:4]:
        shutil.copy(file, tmp_path)
    for file in speech_files[:3]:
        shutil.copy(file.with_suffix(".txt"), tmp_path)
    messages = []
    found = read_corpus([tmp_path], english(), hours=1, progress=messages.append)
    talkers = sorted(utterance.talker for utterance in found.training + found.held_out)
    assert talkers == [file.stem.partition("-")[0] for file in speech_files[:3]]
    assert "1 utterances without a transcript" in messages[0]


def test_held_out_talkers_are_not_trained_on(data_dir):
    folders = [data_dir / "speech/train", data_dir / "speech/train-more-talkers"]
    found = read_corpus(folders, english(), hours=0.7, progress=print)
    held_out = {utterance.talker for utterance in found.held_out}
    assert held_out
    assert held_out.isdisjoint(utterance.talker for utterance in found.training)


def test_unusable_utterances_are_reported(corpus):
    transcript = next(corpus.rglob("*.trans.txt"))
    transcript.write_text(transcript.read_text().replace("\n", " ZORBLAX\n", 1))
    messages = []
    read_corpus([corpus], english(), hours=1, progress=messages.append)
    assert "not in the dictionary" in messages[0]
    assert "zorblax" in messages[1]


def test_a_corpus_that_is_not_one_is_refused(corpus, tmp_path):
    with pytest.raises(InputError, match="not a folder"):
        train_recogniser([tmp_path / "nowhere"])
    with pytest.raises(InputError, match="usable utterances; found 0"):
        train_recogniser([corpus], dictionary=Dictionary("a ah"))
    missing = next(corpus.rglob("*.flac"))
    missing.unlink()
    with pytest.raises(InputError, match=missing.stem):
        train_recogniser([corpus])
