"""Print the tables of docs/baselines.md, from the plans in examples/.

    python scripts/reproduce_baselines.py [enhancement] [quality] [memory] [speakers] [celp]

EARBENCH_TEST_DATA names the public data that CONTRIBUTING.md lists. Extenders are trained on
speech/train-more-talkers and judged on the other talkers. It takes about seven minutes of one core.
"""

import csv
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

import earbench
from earbench.asr.sources import find_speech
from earbench.asr.speakers import Cepstra, identify, voice_of
from earbench.audio.decode import read_recording
from earbench.conditions import Chain, Signal
from earbench.conditions.extension.bands import Narrowband, true_envelopes
from earbench.conditions.extension.extend import Extend
from earbench.conditions.extension.model import load_estimator, save_estimators
from earbench.conditions.extension.regression import Regression
from earbench.conditions.extension.training import read_examples, train
from earbench.conditions.plan import Plan

ROOT = Path(__file__).parents[1]
SPEECH = Path(os.environ["EARBENCH_TEST_DATA"]) / "speech"
MODELS = tempfile.TemporaryDirectory()
RATE = 16000
CHANNELS = {"extenders.npz": "telephone", "amr.npz": "level,msin,flat1,amr-nb"}
ENROLMENT_S, TEST_S, TESTS = 60, 2, 10


@cache
def trained(name: str) -> Path:
    path = Path(MODELS.name) / name
    save_estimators(path, train(read_examples(SPEECH / "train-more-talkers", CHANNELS[name])))
    return path


@cache
def talkers(*folders: str) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for folder in folders or ("train", "dev"):
        for source in find_speech(SPEECH / folder):
            files[source.talker].append(source.path)
    return files


def sentences() -> list[Signal]:
    """Up to eight seconds of each talker's first recording."""
    return [Signal(read_recording(f[0]).samples[: 8 * RATE], RATE) for f in talkers().values()]


def run_plan(
    name: str, speech: Sequence[Signal], measures: Sequence[str], having: str = ""
) -> dict[str, list[float]]:
    """Each condition's mean scores."""
    plan = Plan.read(ROOT / "examples" / f"{name}.toml")
    seeds = range(len(speech))
    references = Chain.parse(plan.prepare).apply_all(speech, seeds)
    means = {}
    for condition in plan.conditions(Path(MODELS.name)):
        if having in condition.name:
            results = [
                earbench.score(a.samples, b.samples, sample_rate=a.rate, measures=measures).scores
                for a, b in zip(references, condition.chain.apply_all(speech, seeds), strict=True)
            ]
            values = [[scores[measure].value for measure in measures] for scores in results]
            means[condition.name] = np.array(values, float).mean(axis=0).tolist()
    return means


def published(name: str, column: str) -> dict[str, float]:
    """Each condition's mean in a paper's table."""
    values = defaultdict(list)
    with (ROOT / "earbench" / "demo" / "tables" / name).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            values[row["condition"]].append(float(row[column]))
    return {condition: float(np.mean(some)) for condition, some in values.items()}


def print_table(header: Sequence[str], rows: Iterable[tuple[object, Sequence[float]]]) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for name, values in rows:
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in values)} |", flush=True)


def enhancement() -> None:
    measures = ["pesq_nb", "seg_snr", "stoi"]
    means = run_plan("enhancement", sentences(), measures, having=" 5 dB")
    print_table(["Condition", *measures], means.items())


def quality() -> None:
    trained("amr.npz")
    means = run_plan("extension-quality", sentences(), ["pesq_wb", "lsd_hb"])
    paper = published("bandwidth-extension-acr.csv", "score:pesq_wb")
    rows = ((name, [paper[name], *ours]) for name, ours in means.items())
    print_table(["Condition", "Paper's PESQ", "pesq_wb", "lsd_hb"], rows)


def memory() -> None:
    model = trained("extenders.npz")
    measures = ["lsd_hb", "cosh_hb", "pesq_wb"]
    print_table(["System", *measures], run_plan("extension-memory", sentences(), measures).items())

    heard = [read_examples(SPEECH / name, minutes=10) for name in ("train-more-talkers", "train")]
    information = {}
    for name in ("gmm", "gmm-deltas", "gmm-memory"):
        estimator = load_estimator(model, name)
        assert isinstance(estimator, Regression)
        information[name] = [
            estimator.mutual_information(one[name].rows, one[name].envelopes) for one in heard
        ]
    print_table(["Mutual information", "Trained on", "New talkers"], information.items())


def speakers() -> None:
    model = trained("extenders.npz")
    print_table(
        ["Penalty", "Too loud, % of frames", "By over 10 dB, %"],
        ((penalty, _overestimates(model, penalty)) for penalty in (1, 5, 20)),
    )

    chains = ["", "telephone", "telephone,extend:asymmetric"]
    heard = [_recordings(Chain.parse(text, model.parent)) for text in chains]
    kinds: list[Cepstra] = ["mel", "lp"]
    print_table(
        ["Order", *(f"{kind} {band}" for kind in kinds for band in ("wide", "tel.", "ext."))],
        (
            (order, [_identified(one, kind, order) for kind in kinds for one in heard])
            for order in (4, 8, 12, 16, 20, 24)
        ),
    )
    print(f"{len(heard[0])} talkers")


def _overestimates(model: Path, penalty: float) -> list[float]:
    step = Extend(system="asymmetric", model=model, penalty=penalty)
    telephone = Chain.parse("telephone")
    errors = [
        step.envelopes(Narrowband(telephone.apply(one).samples)) - true_envelopes(one.samples)
        for one in sentences()
    ]
    excess_db = np.concatenate(errors)[:, 0] * 10 / np.log(10)
    return [float(100 * np.mean(excess_db > margin)) for margin in (0, 10)]


def _recordings(chain: Chain) -> dict[str, list[np.ndarray]]:
    """For each talker who says enough, a minute to enrol on and then the pieces to identify."""
    bounds = RATE * (ENROLMENT_S + TEST_S * np.arange(TESTS + 1))
    pieces = {}
    for talker, files in talkers().items():
        samples = np.concatenate([read_recording(file).samples for file in files[:20]])
        if len(samples) >= bounds[-1]:
            heard = chain.apply(Signal(samples[: bounds[-1]], RATE))
            pieces[talker] = np.split(heard.samples, bounds[:-1])
    return pieces


def _identified(pieces: dict[str, list[np.ndarray]], kind: Cepstra, order: int) -> float:
    enrolled = {talker: voice_of(own[0], RATE, kind, order) for talker, own in pieces.items()}
    right = [
        identify(voice_of(piece, RATE, kind, order), enrolled) == talker
        for talker, own in pieces.items()
        for piece in own[1:]
    ]
    return float(100 * np.mean(right))


def celp() -> None:
    """On speech/dev alone, since the recogniser was trained on the rest."""
    files = [file for own in talkers("dev").values() for file in own]
    speech = [Signal(read_recording(file).samples, RATE) for file in files]
    means = run_plan("celp-bit-errors", speech, ["phone_accuracy"])
    listeners = published("celp-bit-errors-acr.csv", "mos")
    rows = ((name, [listeners.get(name, np.nan), *ours]) for name, ours in means.items())
    print_table(["Condition", "NIST's MOS", "phone_accuracy"], rows)
    ours = [means[name][0] for name in listeners]
    print(f"r = {np.corrcoef(ours, list(listeners.values()))[0, 1]:.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (enhancement, quality, memory, speakers, celp)}
    for wanted in sys.argv[1:] or parts:
        parts[wanted]()
