import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from earbench import Study
from earbench.errors import InputError
from tests.gate.helpers import Scored, study
from tests.study.helpers import systems


def rows_of(summary, measure="quality"):
    return {row.condition: row for row in summary.rows if row.measure == measure}


@pytest.mark.parametrize("seed", range(5))
def test_it_equals_scipy_on_untagged_items(seed):
    frame = systems(3 + 5 * seed, seed, a=0, b=0.05, c=-0.3).sample(frac=1, random_state=seed)
    found = rows_of(Study.from_frame(frame).summary(against="a"))
    values = {c: g.sort_values("item").quality.to_numpy() for c, g in frame.groupby("condition")}

    for condition, each in values.items():
        interval = stats.t.interval(0.95, len(each) - 1, each.mean(), stats.sem(each))
        assert (found[condition].n, found[condition].mean) == (
            len(each),
            pytest.approx(each.mean()),
        )
        assert found[condition].mean_ci == pytest.approx(interval)
    tests = [stats.ttest_rel(values[name], values["a"]) for name in "bc"]
    corrected = multipletests([test.pvalue for test in tests], method="holm")[1]
    for name, test, p_holm in zip("bc", tests, corrected, strict=True):
        assert (found[name].p, found[name].p_holm) == pytest.approx((test.pvalue, p_holm))
        assert found[name].change_ci == pytest.approx(tuple(test.confidence_interval()))
    assert found["a"].p is None


@pytest.mark.parametrize(
    ("rates", "is_noted", "best", "paired"),
    [
        ((16, 16, 16, 16), False, ["b"], 2),
        ((16, 48, 16, 48), True, ["b"], 2),
        ((16, 48, 16, 16), True, [], 1),
        ((48, 48, 16, 16), True, [], None),
    ],
)
def test_a_measure_that_depends_on_the_rate_compares_like_with_like(rates, is_noted, best, paired):
    scored = [
        Scored(name, name, {"mel_distance": 4.0 - row}, name[0], {}, {"reference_rate": 1000 * khz})
        for row, (name, khz) in enumerate(zip(["a/1", "a/2", "b/1", "b/2"], rates, strict=True))
    ]
    summary = study(scored).summary(against="a")
    assert any("at 16, 48 kHz" in note for note in summary.notes) == is_noted
    assert [row.condition for row in summary.rows if row.best] == best
    assert rows_of(summary, "mel_distance")["b"].paired == paired


def test_the_best_follows_the_direction_of_the_measure():
    frame = systems(a=0, b=0.5).assign(**{"score:mine": lambda f: f.quality})
    summary = Study.from_frame(frame).summary()
    assert {(r.measure, r.condition) for r in summary.rows if r.best} == {
        ("quality", "b"),
        ("lsd", "b"),
    }
    assert rf"\textbf{{{rows_of(summary)['b'].mean:.2f} $\pm$" in summary.render("latex")


def test_a_missing_score_is_counted_and_the_test_takes_only_whole_pairs():
    frame = systems(a=0, b=0.2)
    frame.loc[frame.item == "b/s3", "quality"] = np.nan
    summary = Study.from_frame(frame).summary(against="a")
    a, b = (np.delete(frame.quality[frame.condition == c].to_numpy(), 3) for c in "ab")
    row = rows_of(summary)["b"]
    assert (row.n, row.left_out, row.paired) == (11, 1, 11)
    assert (row.change, row.p) == pytest.approx((np.mean(b - a), stats.ttest_rel(b, a).pvalue))
    assert "† Items with no score are left out" in str(summary)


@pytest.mark.parametrize("name", ["{s}/{c}", "{s}_{c}.wav", "{c}-{s}", "out/{c}/{s}.wav"])
def test_sentences_are_paired_wherever_the_condition_stands_in_a_name(name):
    frame = systems(**{"1": 0, "12": 0.2})
    expected = rows_of(Study.from_frame(frame).summary(against="1"))["12"]
    frame["item"] = [name.format(c=c, s=s) for c, s in frame.item.str.split("/")]
    assert rows_of(Study.from_frame(frame).summary(against="1"))["12"] == expected


def test_items_that_cannot_be_paired_get_no_test_until_a_tag_pairs_them():
    frame = systems(a=0, b=0.2)
    sentences, frame["item"] = frame.item.str[2:], [f"file{n}" for n in range(len(frame))]
    unpaired = Study.from_frame(frame).summary(against="a")
    assert rows_of(unpaired)["b"].p is None
    assert "12 items have no partner in a" in unpaired.notes[-1]
    tagged = Study.from_frame(frame.assign(utterance=sentences)).summary(against="a")
    assert rows_of(tagged)["b"].paired == 12


def test_a_system_cannot_be_best_by_losing_its_hardest_items():
    frame = systems(a=0, b=0)
    frame["quality"] = np.tile(np.linspace(2, 4, 12), 2) - 0.1 * (frame.condition == "b")
    is_hard = frame.quality < 3
    lost = is_hard & (frame.condition == "b")
    for partial in (frame[~lost], frame.assign(quality=frame.quality.mask(lost))):
        summary = Study.from_frame(partial).summary(measures="quality")
        assert rows_of(summary)["b"].mean > rows_of(summary)["a"].mean
        assert not any(row.best for row in summary.rows)
        assert "No best is marked for quality" in summary.notes[0]
    ahead = Study.from_frame(frame[~(is_hard & (frame.condition == "a"))]).summary()
    assert rows_of(ahead)["a"].best


def test_many_talkers_are_the_units():
    frame = systems(40, a=0).assign(talker=np.repeat(np.arange(10), 4))
    means = frame.groupby("talker").quality.mean()
    interval = stats.t.interval(0.95, 9, means.mean(), stats.sem(means))
    assert rows_of(Study.from_frame(frame).summary())["a"].mean_ci == pytest.approx(interval)


def test_by_a_tag_each_group_has_its_own_best_and_tests():
    frame = systems(a=0, b=0).assign(noise=["cafe", "train"] * 12)
    frame["quality"] += np.where((frame.condition == "a") == (frame.noise == "cafe"), 1, 0)
    summary = Study.from_frame(frame).summary(by="noise", against="a", measures="quality")
    assert {(r.group, r.condition) for r in summary.rows if r.best} == {
        ("cafe", "a"),
        ("train", "b"),
    }
    changes = {r.group: (r.paired, round(r.change)) for r in summary.rows if r.paired}
    assert changes == {"cafe": (6, -1), "train": (6, 1)}
    assert len(summary.chart().data) == 2


def test_csv_has_a_row_for_each_condition_and_measure():
    text = Study.from_frame(systems(a=0, b=1)).summary(against="a").render("csv")
    rows = list(csv.DictReader(io.StringIO(text)))
    assert len(rows) == 4
    assert {"condition", "measure", "n", "mean", "mean_low", "mean_high", "change", "p"} <= rows[
        0
    ].keys()


def test_names_stay_text():
    study = Study.from_frame(systems(**{"<b>x": 0, "=1+1": 1}))
    assert "<b>x" not in study._repr_html_() + study.summary().chart().to_json()
    assert "'=1+1" in study.summary().render("csv")


def test_a_mistake_is_named():
    study = Study.from_frame(systems(a=0, b=1))
    with pytest.raises(InputError, match=r"no condition 'c'. There are: a, b"):
        study.summary(against="c")
    with pytest.raises(InputError, match=r"no option 'versus'.*against"):
        study.summary(versus="a")


def test_pair_by_names_the_tags_that_pair():
    frame = systems(a=0, b=0.2).assign(text=[*range(12), *reversed(range(12))])
    study, values = Study.from_frame(frame), frame.quality.to_numpy()
    found = rows_of(study.summary(against="a", pair_by="text"))["b"]
    assert found.p == pytest.approx(stats.ttest_rel(values[:11:-1], values[:12]).pvalue)
    assert rows_of(study.summary(against="a", pair_by="none"))["b"].p is None


def test_small_scores_keep_their_digits():
    frame = pd.DataFrame({"item": list("abc"), "score:mse": [2e-6, 3e-6, 4e-6]})
    assert "0.0000030 ± 0.0000025" in str(Study.from_frame(frame).summary())


def test_means_of_unlike_sets_of_items_say_so():
    frame = systems(a=0, b=0.2)
    study = Study.from_frame(frame)
    assert len(study.summary().notes) == 1
    assert "different numbers of items" in str(Study.from_frame(frame[1:]).summary())
    stale = replace(study, pairs=replace(study.pairs, left_behind=np.arange(24) < 2))
    assert "2 items that are left over" in str(stale.summary())


def test_a_condition_with_no_score_at_all_flatters_no_mean():
    frame = systems(a=0, anchor35=-1)
    frame.loc[frame.condition == "anchor35", ["quality", "lsd"]] = np.nan
    assert "†" not in str(Study.from_frame(frame).summary())


def test_controls_that_have_only_votes_get_no_row():
    frame = systems(old=0, new=0.5, reference=1, anchor35=-1)
    frame.loc[frame.condition == "reference", ["quality", "lsd"]] = None
    rows = Study.from_frame(frame).summary().rows
    assert {row.condition for row in rows} == {"old", "new", "anchor35"}
