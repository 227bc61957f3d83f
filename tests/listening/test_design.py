"""Who hears what, and what the plan promises, with no server."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from earbench.documents.listening import ListeningSettings
from earbench.errors import InputError
from earbench.listening.design import design_test
from earbench.listening.material import Builds
from earbench.listening.methods import PROCEDURES
from earbench.listening.parts import trials_for
from earbench.listening.results import Answered, _changes
from earbench.listening.trials import fails_screening
from earbench.stats.labels import Labels
from earbench.stats.ratings import Ratings
from earbench.stats.votes import RatingRows, Votes
from earbench.study.pairs import Pairs
from earbench.study.scores import ScoreColumn
from earbench.study.study import Study

FOUND = {"reference_rate": 48_000, "reference_bandwidth_hz": 20_000, "degraded_channels": 1}


def study_of(conditions, sentences, seconds=8, build="new", **scores):
    cells = [(f"c{c}", f"s{s}") for c in range(conditions) for s in range(sentences)]
    names = ["/".join(cell) for cell in cells]
    pairs = replace(
        Pairs.none(len(cells)),
        references=Labels.of(sentence for _, sentence in cells),
        degraded=Labels.of(build + name for name in names),
        diagnostic_numbers={
            name: np.full(len(cells), value, float)
            for name, value in {**FOUND, "degraded_seconds": seconds}.items()
        },
    )
    none = Votes.none()
    return Study(
        name=build,
        items=names,
        conditions=Labels.of(condition for condition, _ in cells),
        tags={},
        scores={
            name: ScoreColumn(np.array(each, float), name, "1") for name, each in scores.items()
        },
        ratings=RatingRows(none.item, none.scale, none.panel, Ratings.of([]), np.empty(0, bool)),
        votes=none,
        pairs=pairs,
    )


def designed(study, method, old=None, earlier=0, **settings):
    builds = Builds(study) if old is None else Builds(study, old, np.arange(len(study)))
    asked = ListeningSettings(study="new", method=method, baseline=old and "old", **settings)
    return design_test("t", builds, asked, {}, np.random.default_rng(0), earlier)


def listeners_of(design, material, count, seed=0):
    """Each one's rating trials."""
    random, votes = np.random.default_rng(seed), np.zeros(len(material.units), int)
    for _ in range(count):
        trials = [t for t in trials_for(design, material, votes, random) if t.stage == "rating"]
        np.add.at(votes, [trial.unit for trial in trials if trial.unit is not None], 1)
        yield trials


@pytest.mark.parametrize("method", PROCEDURES)
def test_a_large_study_is_dealt_in_balanced_parts_of_fifteen_minutes(method):
    design, material = designed(study_of(12, 30), method)
    assert 12 < design.plan.minutes <= 15

    votes = Counter()
    for trials in listeners_of(design, material, design.plan.listeners):
        assert len(trials) == design.plan.trials
        rated = [
            s.source for t in trials for s in t.signals if s.is_rated and s.sound == "degraded"
        ]
        by_condition = Counter(source.condition for source in rated)
        assert len(set(rated)) == len(rated)
        assert max(by_condition.values()) - min(by_condition.values()) <= 1
        votes.update(source.item for source in rated)
    assert len(votes) == 360
    assert max(votes.values()) - min(votes.values()) <= 1


def test_orders_are_each_taken_half_of_the_time_in_every_condition():
    study = study_of(3, 4)
    [pairs], [thrice] = (listeners_of(*designed(study, m, checks=0), 1) for m in ("ccr", "p835"))

    orders = Counter((t.signals[0].source.condition, t.signals[0].sound) for t in pairs)
    assert list(orders.values()) == [2] * 6
    asked = Counter((t.signals[0].source.condition, *t.questions) for t in thrice)
    assert list(asked.values()) == [2] * 6
    assert {key[1:] for key in asked} == {("sig", "bak", "ovrl"), ("bak", "sig", "ovrl")}


def test_a_mushra_page_has_its_controls_and_at_most_twelve_samples():
    design, material = designed(study_of(10, 2), "mushra", study_of(10, 2, build="old"), minutes=60)
    [trials] = listeners_of(design, material, 1)

    assert len(trials) == 6
    for trial in trials:
        sounds = Counter(signal.sound for signal in trial.signals[1:])
        assert sounds.total() <= 12
        assert sounds["reference"] == sounds["anchor35"] == sounds["anchor70"] == 1
        assert not trial.is_passed([100] * sounds.total())


@pytest.mark.parametrize("method", ["acr", "dcr", "ccr", "p835"])
def test_the_fewest_checks_catch_nearly_all_who_guess(method):
    random, passed = np.random.default_rng(1), []
    low, high = PROCEDURES[method].scales[-1].bounds
    for trials in listeners_of(*designed(study_of(2, 2), method), 10):
        checks = [trial for trial in trials if trial.right]
        for guesses in random.integers(low, high + 1, (200, len(checks), 3)):
            missed = sum(not t.is_passed(guess) for t, guess in zip(checks, guesses, strict=True))
            passed.append(not fails_screening(missed, len(checks), is_mushra=False))
    assert np.mean(passed) < 0.02


@pytest.mark.parametrize("loss", [0, 0.3])
def test_the_planned_number_keeps_its_promise(loss):
    design, material = designed(study_of(2, 40), "ccr", study_of(2, 40, build="old"), checks=0)
    everyone = list(listeners_of(design, material, design.plan.listeners))
    random, procedure, verdicts = np.random.default_rng(2), PROCEDURES["ccr"], []
    for _ in range(100):
        answered = []
        for name, trials in enumerate(everyone):
            taste = dict(
                zip(["c0", "c1"], random.normal(0, procedure.listener_spread, 2), strict=True)
            )
            for trial, noise in zip(
                trials, random.normal(0, procedure.vote_spread, 99), strict=False
            ):
                [ballot] = trial.ballots([0])
                value = taste[ballot.condition] + noise - loss * (ballot.condition == "c0")
                answered.append(Answered(str(name), trial, [ballot._replace(value=value)]))
        verdicts.append(_changes(answered, design, is_due=True)[1].verdict)
    if loss:
        assert verdicts.count("pass") <= 5
    else:
        assert (verdicts.count("pass") >= 70, verdicts.count("regression") <= 7) == (True, True)


def test_votes_that_just_pass_a_first_test_do_not_pass_a_repeat():
    builds = study_of(1, 40), "ccr", study_of(1, 40, build="old")
    (first, material), (repeat, _) = (designed(*builds, earlier, checks=0) for earlier in (0, 1))
    [[trial, *_]] = listeners_of(first, material, 1)
    [ballot] = trial.ballots([0])
    # The mean is 0 and its standard error 0.125. Student's t on 9 is 2.26 at 95%, 2.69 at 97.5%.
    answered = [
        Answered(str(name), trial, [ballot._replace(value=0.375 * (-1) ** name)])
        for name in range(10)
    ]
    verdicts = [_changes(answered, each, is_due=True)[1].verdict for each in (first, repeat)]
    assert verdicts == ["pass", "undecided"]
    assert repeat.plan.listeners > first.plan.listeners


def test_a_baseline_test_takes_what_changed_and_cannot_clear_what_it_leaves_out():
    new, old = study_of(3, 2, seconds=[8, 8, 8, 8, 8, 45]), study_of(3, 2, build="old")
    same = Labels.of([*new.pairs.degraded.tolist()[:3], *old.pairs.degraded.tolist()[3:]])
    design, material = designed(new, "ccr", replace(old, pairs=replace(old.pairs, degraded=same)))

    assert {unit.sources[0].item for unit in material.units} == {"c1/s1", "c2/s0"}
    assert design.plan.notes == ["Left out 1, such as c2/s1: longer than 30 s."]
    answered = [
        Answered(str(name), trial, list(trial.ballots([0])))
        for name, trials in enumerate(listeners_of(design, material, 8))
        for trial in trials
    ]
    by_condition, overall = _changes(answered, design, is_due=True)
    assert [each.verdict for each in (*by_condition, overall)] == ["pass", "undecided", "undecided"]


def test_disputed_sentences_are_a_chosen_subset_in_every_result():
    stoi, lsd = [0.1, 0.2, 0.3, 0.4, 0.5], [9, 6, 7, 8, 5]
    study = study_of(1, 5, stoi=stoi, lsd=lsd)
    design, material = designed(study, "acr", pick="disagreement", sentences=2)
    assert {unit.sources[0].item for unit in material.units} == {"c0/s1", "c0/s3"}

    labels = (Labels.repeat(name, 2) for name in ("acr", design.plan.panel, "L1"))
    votes = Votes(np.array([1, 3]), *labels, np.array([2.0, 4.0]))
    rated = replace(study, votes=votes, ratings=votes.ratings())
    for result in (rated.mos(), rated.correlate()):
        assert "heard a chosen subset" in str(result)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"conditions": ["c9"]}, "no condition 'c9'"),
        ({"text": {"nxt": "Weiter"}}, "no 'nxt'"),
        ({"scales": {"acr": {"labels": ["gut"]}}}, "5 labels, not 1"),
        ({"scales": {"ccr": {}}}, "has no ccr"),
        ({"difference": 0.001}, "over 10,000 listeners"),
        ({"most_listeners": 3}, "most_listeners is too low"),
        ({"pick": "disagreement"}, "needs two measures"),
    ],
)
def test_wrong_settings_are_refused_at_once(settings, message):
    with pytest.raises(InputError, match=message):
        designed(study_of(2, 2), "acr", **settings)
