import itertools

import numpy as np
import pytest

from earbench.asr import features
from earbench.asr.dictionary import Dictionary, english
from earbench.asr.hmm import PhoneLoop, segments
from earbench.asr.models import load_model, save_model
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
    trained = train_recogniser([corpus], dictionary=Dictionary("\n".join(entries)))
    save_model(trained, tmp_path / "own.npz")
    recogniser = load_model(tmp_path / "own.npz")
    assert "<ah>" in recogniser.phones
    assert accuracy(recogniser, speech_files[-1]) > 70


def test_a_hybrid_model_learns_and_its_seed_decides_it(corpus, speech_files):
    pytest.importorskip("torch")

    def train(epochs, seed):
        return train_recogniser([corpus], kind="hybrid", epochs=epochs, seed=seed, hours=0.005)

    first, again, other = (train(1, seed).emissions.mixing for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert accuracy(train(30, 0), speech_files[2]) > 40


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
    with pytest.raises(InputError, match="LibriSpeech's layout"):
        train_recogniser([tmp_path / "nowhere"])
    with pytest.raises(InputError, match="usable utterances; found 0"):
        train_recogniser([corpus], dictionary=Dictionary("a ah"))
    missing = next(corpus.rglob("*.flac"))
    missing.unlink()
    with pytest.raises(InputError, match=missing.stem):
        train_recogniser([corpus])
