"""Measures against listeners, for tables as laboratories bring them."""

import csv
import io
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from earbench import Study
from earbench.errors import InputError
from earbench.study.analyses.across_studies import AcrossStudiesQuery, across_studies
from earbench.study.view import View

PAPER = files("earbench") / "demo" / "tables" / "bandwidth-extension-acr.csv"


def rows_of(result):
    return list(csv.DictReader(io.StringIO(result.render("csv"))))


def across(measure, *studies, **options):
    query = AcrossStudiesQuery(measure=measure, study=[each.name for each in studies], **options)
    return across_studies(*(View(each, query) for each in studies), query=query)


def codecs(**controls):
    """Six codecs that PESQ cannot rank, and conditions with a given PESQ and MOS."""
    random = np.random.default_rng(0)
    means = {f"codec {n}": (random.uniform(2, 3), 40 + 5 * n) for n in range(6)} | controls
    frame = pd.DataFrame(
        [(f"{name}/{take}", name, *pair) for name, pair in means.items() for take in range(4)],
        columns=["item", "condition", "score:pesq_wb", "mos"],
    )
    frame["mos"] -= random.uniform(0, 3, len(frame))
    return frame.assign(**{"score:stoi": frame.mos / 100 + random.normal(0, 0.05, len(frame))})


def test_controls_are_left_out_of_all_that_judges_measures():
    frame = codecs(Reference=(4.6, 100), anchor35=(1.2, 15))
    study, plain = Study.from_frame(frame), Study.from_frame(frame[:24])
    assert study.correlate().measures == plain.correlate().measures
    assert study.test_measures().pairs == plain.test_measures().pairs
    assert study.wrong_pairs().measures == plain.wrong_pairs().measures
    assert study.intercorrelate().pearson == plain.intercorrelate().pearson
    assert study.scatter("pesq_wb").points == plain.scatter("pesq_wb").points
    assert study.fit_predictor("pesq_wb").terms == plain.fit_predictor("pesq_wb").terms
    assert across("pesq_wb", study).r == across("pesq_wb", plain).r

    assert "anchors (Reference, anchor35) are left out" in str(study.correlate())
    assert rows_of(study.correlate())[0]["controls_left_out"] == "Reference; anchor35"
    assert study.correlate(keep_controls=True).measures["pesq_wb"].n == 32
    assert len(study.mos().groups) == 8


def test_controls_with_other_names_can_be_named():
    study = Study.from_frame(codecs(original=(4.6, 100), muffled=(1.2, 15)))
    assert study.correlate().basis.controls == []
    named = study.correlate(hidden_reference="original", anchors="muffled")
    assert named.basis.controls == ["original", "muffled"]
    with pytest.raises(InputError, match="No condition is called 'mufled'"):
        study.correlate(anchors="mufled")


@pytest.mark.parametrize(("mos", "controls"), [(100, ["ref"]), (50, [])])
def test_outside_mushra_a_reference_that_others_beat_is_a_codec(mos, controls):
    frame = codecs(ref=(3, mos))
    assert Study.from_frame(frame.assign(mos=frame.mos / 20)).correlate().basis.controls == controls


def test_the_neural_codecs_keep_their_correlation_beside_a_hidden_reference(data_dir):
    votes = pd.read_csv(data_dir / "rated" / "neural-codecs-mushra" / "votes.csv")
    study = Study.from_frame(votes.assign(**{"score:stoi": votes.condition.map(len) / 20}))
    found = study.correlate()
    assert (found.basis.controls, found.measures["stoi"].n) == (["Reference", "Anchor"], 112)


def test_under_the_cubic_mapping_every_format_gives_the_mapped_r():
    frame = pd.read_csv(PAPER)
    frame["score:pesq_wb"] **= 4
    study = Study.from_frame(frame)
    result = study.correlate(mapping="cubic", measures="pesq_wb")
    found = result.measures["pesq_wb"]
    mapped = stats.pearsonr(found.mapping(frame["score:pesq_wb"]), frame.mos).statistic
    assert (found.r, found.pearson_mapped) == approx((mapped, mapped))
    assert found.r_ci[0] < mapped < found.r_ci[1]
    assert mapped > found.pearson + 0.002
    several = across("pesq_wb", study, mapping="cubic")
    assert several.pearson == approx(mapped)
    for each in (result, several):
        assert float(rows_of(each)[0]["r"]) == approx(mapped)
        for format in ("text", "markdown", "latex"):
            assert f" {mapped:.3f} " in each.render(format)
            assert f" {found.pearson:.3f} " not in each.render(format)


def test_a_table_of_agreement_has_the_reading_the_direction_and_the_sign_turned():
    frame = codecs()
    falling = {"score:lsd": 9 - frame["score:stoi"], "score:mystery": -frame["score:stoi"]}
    rows = {r["measure"]: r for r in rows_of(Study.from_frame(frame.assign(**falling)).correlate())}
    stoi, lsd, mystery = rows["stoi"], rows["lsd"], rows["mystery"]
    for name in ("r", "r_low", "r_high", "rho", "tau_low"):
        assert float(lsd[name]) == approx(float(stoi[name]))
    assert float(lsd["pearson"]) == approx(float(mystery["r"])) == -float(stoi["r"])
    assert [(row["better"], row["reading"]) for row in (stoi, lsd, mystery)] == [
        ("higher", "agrees"),
        ("lower", "agrees"),
        ("unknown", "unproven"),
    ]


def test_a_measure_of_unknown_direction_has_no_wrong_pairs():
    frame = codecs()
    study = Study.from_frame(frame.assign(**{"score:mystery": frame["score:stoi"]}))
    judged, ranked = study.correlate().measures, study.wrong_pairs().measures
    assert judged["stoi"].ranking.told_apart == ranked["stoi"].told_apart > 0
    assert judged["mystery"].ranking is ranked["mystery"] is None


def test_a_measure_on_another_scale_has_no_unmapped_error():
    frame = codecs()
    others = {"score:own": frame.mos + 3, "score:share": frame["score:stoi"]}
    study = Study.from_frame(frame.assign(**others))
    found = study.correlate(mapping="none").measures
    assert {name: each.rmse for name, each in found.items() if each.rmse} == {"own": approx(3)}
    assert "not on the listeners' scale" in found["pesq_wb"].reason
    assert study.scatter("pesq_wb", mapping="none").curve == []
    assert not any(pair.rmse for pair in study.test_measures(mapping="none").pairs)
    degradation = Study.from_table(PAPER, scale="dcr")
    assert degradation.correlate().measures["pesq_wb"].rmse_raw is None


def test_studies_of_different_questions_are_not_pooled_silently():
    frame = pd.read_csv(PAPER)
    acr, again, dcr = (
        Study.from_frame(frame, name, scale=scale)
        for name, scale in {"a": "acr", "b": "acr", "c": "dcr"}.items()
    )
    assert across("pesq_wb", acr, again).rmse == approx(acr.correlate().measures["pesq_wb"].rmse)
    mixed = across("pesq_wb", acr, dcr)
    assert mixed.rmse is None
    assert "different questions (ACR, DCR)" in str(mixed)
    assert [row["scale"] for row in rows_of(mixed)] == ["acr", "dcr"]


def test_one_mos_with_no_interval_is_left_out_of_rmse_star_alone():
    frame = pd.read_csv(PAPER)
    frame.loc[0, "ci95"] = None
    result = Study.from_frame(frame).correlate()
    found = result.measures["pesq_wb"]
    excess = (abs(frame.mos - found.mapping(frame["score:pesq_wb"])) - frame.ci95).clip(0)
    assert (found.n, found.without_ci95) == (22, 1)
    assert found.rmse_star == approx(np.sqrt((excess**2).sum() / 19))
    assert "leave out 1 MOS with no interval" in str(result)


def test_an_order_that_was_not_checked_is_not_called_right():
    two = pd.DataFrame({"condition": ["a", "b"], "mos": [66.9, 29.7], "score:stoi": [0.5, 0.9]})
    assert "order was not checked for stoi" in str(Study.from_frame(two).wrong_pairs())
    ranking = Study.from_frame(two.assign(ci95=4)).correlate().measures["stoi"].ranking
    assert (ranking.told_apart, ranking.wrong) == (1, 1)


def test_talkers_widen_the_intervals_of_a_measure_that_favours_some():
    random = np.random.default_rng(0)
    condition, talker = np.indices((30, 6)).reshape(2, -1)
    mos = random.uniform(2, 4, 30)[condition]
    frame = pd.DataFrame({"item": range(180), "condition": condition, "talker": talker, "mos": mos})
    frame["score:stoi"] = mos + talker / 6 + random.normal(0, 0.1, 180)
    result = Study.from_frame(frame).correlate()
    blind = Study.from_frame(frame).correlate(pair_by="none").measures["stoi"]
    assert result.measures["stoi"].r_ci[0] < blind.r_ci[0] - 0.1
    assert "6 talkers" in result.basis.method


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [1e-310, 1e-170, 1e28])
@pytest.mark.parametrize("mapping", ["none", "linear", "cubic"])
def test_the_size_of_a_column_changes_no_correlation(size, mapping):
    frame = pd.read_csv(PAPER)
    study = Study.from_frame(frame.assign(**{"score:odd ↑": size * frame["score:pesq_wb"]}))
    found = study.correlate(mapping=mapping).measures
    assert found["odd"].r_ci == approx(found["pesq_wb"].r_ci)
    assert found["odd"].rmse == (None if mapping == "none" else approx(found["pesq_wb"].rmse))
    assert study.intercorrelate().pearson[0][1] == approx(1)
    assert study.test_measures(mapping=mapping).pairs[0].p == approx(1, abs=1e-3)
    assert study.wrong_pairs().measures["odd"].wrong == 20
    assert study.fit_predictor("polqa_swb").validation.best_single_measure == "polqa_swb"
    assert len(study.scatter("odd", mapping=mapping).points) == 22
