"""Verdicts on conditions, and MOS, for tables as laboratories bring them."""

import csv
import io
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from earbench import Study
from earbench.errors import InputError
from earbench.stats.labels import Labels

TABLES = files("earbench") / "demo" / "tables"


def votes_of(qualities, *, listeners=24, seed=0, **columns):
    """A complete test with four talkers, as a frame."""
    random = np.random.default_rng(seed)
    frame = pd.MultiIndex.from_product(
        [qualities, range(4), range(listeners)], names=["condition", "talker", "listener"]
    ).to_frame(index=False)
    bias, noise = random.normal(0, 0.5, listeners), random.normal(0, 0.5, len(frame))
    votes = frame.condition.map(qualities) + bias[frame.listener] + noise
    items = frame.condition + "/" + frame.talker.astype(str)
    return frame.assign(item=items, vote=votes.round().clip(1, 5), **columns)


def by_condition(result):
    return {test.condition: test for test in result.conditions}


def enhancement():
    frame = pd.read_csv(TABLES / "enhancement-p835.csv")
    return frame[(frame.panel == "normal hearing") & frame.condition.isin(["noisy", "SS"])]


def test_listeners_who_dropped_out_do_not_reverse_a_verdict():
    old = [5, 5, 4, 5, 4, 5, 5, 4, 5, 5, 4, 5, 2, 2, 3, 2, 2, 3]
    new = [4, 4, 4, 4, 3, 4, 4, 3, 4, 5, 3, 4]
    table = {"listener": [*range(18), *range(12)], "condition": ["old"] * 18 + ["new"] * 12}
    result = Study.from_frame(pd.DataFrame(table | {"vote": old + new})).test_conditions("old")
    [test] = result.conditions
    assert (test.difference, test.verdict) == (approx(-0.83, abs=0.005), "worse")
    assert (test.n, test.left_out) == (12, 6)
    assert "no partner are left out" in str(result)


def test_missing_items_do_not_reverse_a_verdict():
    frame = enhancement()
    frame = frame[(frame.condition == "noisy") | (frame.snr_db > -5)]
    result = Study.from_frame(frame).test_conditions("noisy")
    [test] = result.conditions
    assert (test.difference, test.verdict) == (approx(-0.76, abs=0.005), "worse")
    assert result.paired_by == ["noise", "snr_db"]


def hard_sentences_missing(names):
    """`new` is 0.4 worse, but lacks the three hardest of eight sentences. There are no tags."""
    random, hardness = np.random.default_rng(0), [1.2, 1, 0.8, -0.4, -0.6, -0.8, -1, -0.5]
    rows = [
        (names.format(s=s, c=condition, n=first + s), condition, listener, 3.2 - hardness[s] - loss)
        for condition, loss, first in (("old", 0, 0), ("new", 0.4, 8))
        for s in range(3 if loss else 0, 8)
        for listener in range(24)
    ]
    frame = pd.DataFrame(rows, columns=["item", "condition", "listener", "vote"])
    return frame.assign(vote=(frame.vote + random.normal(0, 0.5, len(frame))).round().clip(1, 5))


@pytest.mark.parametrize("names", ["s{s}/{c}", "{c}/s{s}.wav", "s{s}_{c}.wav", "s{s}"])
def test_with_no_tags_the_names_match_the_sentences(names):
    study = Study.from_frame(hard_sentences_missing(names))
    result = study.test_conditions("old")
    [test] = result.conditions
    assert (test.difference, test.verdict) == (approx(-0.4, abs=0.15), "worse")
    assert result.paired_by == ["name"]
    assert study.test_conditions("old", pair_by="none").conditions[0].difference > 0


def test_with_no_tags_the_references_match_the_sentences():
    study = Study.from_frame(hard_sentences_missing("file{n}"))
    assert study.test_conditions("old").paired_by == []
    references = Labels.of(f"hash {int(name[4:]) % 8}" for name in study.items)
    result = replace(study, pairs=replace(study.pairs, references=references)).test_conditions(
        "old"
    )
    assert (result.paired_by, result.conditions[0].verdict) == (["reference"], "worse")


def test_a_measures_bias_on_sentences_counts_when_only_the_names_show_them():
    frame = votes_of({f"c{n}": 2 + n / 5 for n in range(10)})
    frame = frame.groupby(["item", "condition", "talker"]).vote.mean().rename("mos").reset_index()
    frame["score:biased"] = frame.mos + 0.3 * frame.talker
    tagged, bare = (Study.from_frame(each) for each in (frame, frame.drop(columns="talker")))
    interval = bare.correlate().measures["biased"].pearson_ci
    assert interval == approx(tagged.correlate().measures["biased"].pearson_ci)
    assert interval[0] < bare.correlate(pair_by="none").measures["biased"].pearson_ci[0]


def test_one_listener_gives_no_interval_for_other_listeners():
    study = Study.from_frame(votes_of({"old": 4, "new": 3}, listeners=1))
    assert [group.ci95 for group in study.mos().groups] == [None, None]
    assert "1 listener, 8 votes" in str(study.mos())
    assert study.test_conditions("old").conditions[0].reason == "needs several listeners"


@pytest.mark.parametrize("given", ["votes", "anonymous votes", "means"])
def test_two_laboratories_do_not_reverse_a_verdict(given):
    frame = pd.concat(
        [
            votes_of({"ref": 3.8, "A": 3.8}, panel="kind"),
            votes_of({"ref": 2.8, "B": 2.8}, panel="strict"),
        ]
    )
    if given == "anonymous votes":
        frame = frame.drop(columns="listener")
    elif given == "means":
        keys = ["item", "condition", "talker", "panel"]
        frame = frame.groupby(keys).vote.agg(mos="mean", std="std", votes="size").reset_index()
    study = Study.from_frame(frame)
    for test in study.test_conditions("ref").conditions:
        assert abs(test.difference) < 0.15
        assert test.verdict in ("not worse", "undecided")
    assert not any(pair.differ for pair in study.test_pairs().pairs)
    assert "a gap in MOS may be the panels'" in str(study.mos())


@pytest.mark.filterwarnings("ignore:No row names")
def test_an_item_with_only_a_mos_costs_no_condition_its_votes():
    whole = Study.from_frame(votes_of({"ref": 3, "a": 3, "b": 2.5}))
    mixed = whole.join(pd.DataFrame({"item": ["b/9"], "condition": ["b"], "mos": [2.5]}))
    before, after = whole.mos(), mixed.mos()
    assert after.groups[:2] == before.groups[:2]
    assert (after.groups[2].source, after.groups[2].ci95) == ("ratings", before.groups[2].ci95)
    assert "Some ratings of b have no single votes" in str(after)
    tests = zip(*(each.test_conditions("ref").conditions for each in (whole, mixed)), strict=True)
    assert all(one.t == other.t for one, other in tests)


@pytest.mark.parametrize("seed", range(4))
def test_an_irrelevant_tag_changes_no_verdict(seed):
    frame, random = enhancement(), np.random.default_rng(seed)
    order = frame.groupby("condition").mos.transform(lambda own: random.permutation(len(own)))
    tagged = frame.assign(batch=random.integers(2, size=len(frame)), a_play_order=order)
    plain, found = (Study.from_frame(each).test_conditions("noisy") for each in (frame, tagged))
    assert found.conditions == plain.conditions
    assert "items matched by noise and snr_db" in str(found)


def test_the_user_can_say_what_is_paired():
    frame = enhancement()
    study, by_snr = Study.from_frame(frame), frame.pivot_table("mos", "snr_db", "condition")
    [test] = study.test_conditions("noisy", pair_by="snr_db").conditions
    assert test.t == approx(stats.ttest_rel(by_snr.SS, by_snr.noisy).statistic)
    assert study.test_conditions("noisy", pair_by="none").conditions[0].test == "unpaired"
    with pytest.raises(InputError, match="no tag 'sentence'"):
        study.test_conditions("noisy", pair_by="noise,sentence")


def test_removing_bias_invents_no_certainty_where_each_condition_has_its_own_listeners():
    frame = votes_of(dict.fromkeys("abcd", 3.0), listeners=8)
    study = Study.from_frame(frame.assign(listener=frame.condition + frame.listener.astype(str)))
    assert study.test_conditions("a", remove_bias=True).conditions == (
        study.test_conditions("a").conditions
    )
    assert study.mos(remove_bias=True).groups == study.mos().groups


def test_removing_bias_narrows_only_the_interval_that_is_for_this_panel():
    study = Study.from_frame(votes_of({"a": 3, "b": 3}))
    plain, unbiased = (study.mos(remove_bias=each).groups[0] for each in (False, True))
    assert unbiased.ci95 == approx(plain.ci95)
    assert unbiased.ci95_p1401 < 0.9 * plain.ci95_p1401


def test_only_a_cmos_needs_no_reference():
    frame = votes_of({"up": 3.6, "down": 2.4})
    tests = by_condition(Study.from_frame(frame.assign(vote=frame.vote - 3)).test_conditions())
    assert (tests["up"].verdict, tests["down"].verdict) == ("better", "worse")
    with pytest.raises(InputError, match="There are: up, down"):
        Study.from_frame(frame).test_conditions()


def test_terms_of_reference_from_the_bandwidth_extension_paper(tmp_path):
    study = Study.from_table(TABLES / "bandwidth-extension-acr.csv")
    (tmp_path / "terms.csv").write_text(
        "Terms of reference\n"
        " Condition ;Reference;Requirement;Confidence\n"
        "ABE1a;AMR-NB 12.2;not worse than;99%\n"
        "ABE1b;AMR-NB 12.2;NWT;\n"
        "ABE1b;AMR-NB 12.2;BT;0,95\n"
        "ABE2C;AMR-NB 12.2;Better than;99\n"
        "ABE1c;AMR-NB 12.2;NWT;99\n"
    )
    result = study.test_requirements(tmp_path / "terms.csv")
    assert [term.outcome for term in result.terms] == ["fail", "pass", "fail", "pass", "undecided"]
    assert [term.confidence for term in result.terms] == [99, 95, 95, 99, 99]
    assert "2 pass, 2 fail, 1 undecided" in result.render("latex")
    same = study.test_requirements(condition=["ABE1b"], reference="AMR-NB 12.2")
    assert same.terms == result.terms[1:2]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("condition,reference,requirement\na,b,BT\nb,a,equal\n", "row 3: the requirement 'equal'"),
        ("condition,reference,requirement,level\na,b,BT,5\n", "row 2: the confidence '5'"),
        ("condition,reference\na,b\n", "no column 'requirement'"),
        ("condition,reference,requirement\na,c,BT\n", "no rated condition is called 'c'"),
        ("condition,reference,requirement\na,a,BT\n", "its own reference"),
        ("condition,reference,requirement\na,,BT\n", "name a `reference`"),
    ],
)
def test_wrong_terms_name_their_fault(tmp_path, table, message):
    (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        Study.from_frame(votes_of({"a": 3, "b": 3})).test_requirements(tmp_path / "terms.csv")


def test_bs1534_also_rejects_who_cannot_hear_the_7_khz_anchor():
    frame = votes_of({"hidden reference": 0, "anchor70": 0, "codec": 0}, listeners=6)
    is_high = (frame.condition == "hidden reference") | (frame.listener == 2)
    study = Study.from_frame(frame.assign(vote=np.where(is_high, 100, 60)))
    found = study.listeners(screening="bs1534").listeners
    assert [(each.name, each.stray_anchors) for each in found if each.rejected] == [("2", 1)]
    codec = study.mos(screening="bs1534").groups[2]
    assert (codec.mos, codec.median, codec.listeners) == (60, 60, 5)


@pytest.mark.parametrize(
    ("analysis", "query"),
    [
        ("mos", {}),
        ("test_conditions", {"reference": "a"}),
        ("test_pairs", {}),
        ("test_requirements", {"condition": "b", "reference": "a"}),
        ("correlate", {}),
        ("test_measures", {}),
        ("wrong_pairs", {}),
        ("intercorrelate", {}),
        ("scatter", {"measure": "stoi"}),
    ],
)
def test_every_format_says_what_it_stands_on(analysis, query):
    qualities = {"a": 2, "b": 3, "c": 4}
    frame = pd.concat([votes_of(qualities, panel=panel) for panel in ("Oslo", "Lima")])
    scores = {"score:stoi": -frame.condition.map(qualities), "score:snr": frame.talker}
    analyse = getattr(Study.from_frame(frame.assign(**scores)), analysis)
    result = analyse(where="talker!=3", panel="Oslo", screening="bt500", **query)
    for format in ("text", "latex"):
        text = result.render(format)
        assert "(ACR scale; panel Oslo; only talker!=3)" in text
        assert "9 of 12 items, 24 listeners, 216 votes; screened as in ITU-R BT.500" in text
    row = next(csv.DictReader(io.StringIO(result.render("csv"))))
    stated = [row[name] for name in ("scale", "filter", "panels", "screening", "total_listeners")]
    assert stated == ["acr", "talker!=3", "Oslo", "bt500", "24"]
