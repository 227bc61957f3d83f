from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from earbench import Study
from earbench.errors import ConflictError, InputError
from earbench.study.exports import as_csv, export_scores
from earbench.study.scores import ScoreColumn, name_columns
from tests.study.helpers import systems


def test_a_frame_is_correlated():
    frame = systems(a=0, b=0.5, c=-1)
    found = Study.from_frame(frame).correlate().measures
    assert found["quality"].pearson == pytest.approx(frame.quality.corr(frame.mos))
    assert (found["quality"].reading, found["lsd"].higher_is_better) == ("agrees", False)


def test_a_study_goes_to_a_frame_and_to_json_and_back():
    frame = systems(a=0, b=1).assign(**{"score:snr": 5.0, "snr": "high", "score:mine": range(24)})
    frame.loc[3, "lsd"] = np.nan
    study = Study.from_frame(frame, lower_is_better=["mine"])
    shown = study.to_frame()
    assert (shown.snr[0], shown.tag_snr[0], shown.mine[2]) == (5, "high", 2)
    for again in (Study.from_frame(shown), Study.from_json(study.to_json())):
        pd.testing.assert_frame_equal(again.to_frame(), shown)
        assert again.correlate() == study.correlate()


def test_rows_with_no_names_are_called_by_the_index():
    frame = systems(a=0, b=1)
    assert Study.from_frame(frame.drop(columns="item")).items == list(map(str, range(24)))
    assert Study.from_frame(frame.set_index("item")).items == frame.item.tolist()
    means = frame.groupby("condition")[["quality", "mos"]].mean()
    assert Study.from_frame(means).items == ["a", "b"]


def test_missing_values_of_any_kind_are_empty_cells():
    frame = pd.DataFrame({"item": ["a", "b"], "mos": [3, None], "talker": [None, "x"]})
    study = Study.from_frame(frame.convert_dtypes())
    assert (len(study.ratings), study.tags["talker"].tolist()) == (1, ["", "x"])


def test_votes_join_on_names_and_are_never_doubled():
    study = Study.from_frame(systems(2, a=0))
    votes = pd.DataFrame(
        {"item": ["a/s1"] * 2 + ["anchor"], "listener": list("xyx"), "vote": [4, 5, 1]}
    )
    joined = study.join(votes)
    assert joined.to_frame().mos.tolist() == [study.to_frame().mos[0], 4.5, 1]
    assert (len(study), len(joined.to_frame("votes"))) == (2, 3)
    with pytest.raises(ConflictError, match="already has votes"):
        joined.join(votes)


def test_a_wrong_cell_is_named():
    with pytest.raises(InputError, match=r"row 1.*7 is outside"):
        Study.from_frame(pd.DataFrame({"item": ["a", "b"], "mos": [3, 7]}), scale="acr")


def test_a_score_named_like_a_role_keeps_a_column_of_its_own():
    frame = systems(a=0).assign(**{"score:mos": 9.0, "score:condition": 7.0})
    shown = Study.from_frame(frame).to_frame()
    assert (shown["score:mos"][0], shown.mos[0], shown.condition[0]) == (9, frame.mos[0], "a")
    pd.testing.assert_frame_equal(Study.from_frame(shown).to_frame(), shown)


def test_a_join_warns_of_what_an_import_notes():
    frame = systems(a=0)
    study = Study.from_frame(frame.drop(columns="mos"))
    with pytest.warns(UserWarning, match="No row names an item of the study, such as 'a/s0'"):
        study.join(frame[["mos"]])
    with pytest.warns(UserWarning, match="score may be listeners' or a measure's"):
        study.join(frame[["item"]].assign(score=frame.mos))


def test_a_join_knows_the_scale_of_the_study_as_an_import_does():
    study = Study.from_frame(pd.DataFrame({"item": ["a", "b"], "mos": [80, None]}))
    with pytest.raises(InputError, match="the study is on the MUSHRA scale"):
        study.join(pd.DataFrame({"item": ["b"], "mos": [4]}))


def test_an_export_of_unlike_scores_is_read_back_with_none_pooled_or_lost(tmp_path):
    kinds = [("lsd", "1"), ("lsd", None), ("stoi", "1+align=off"), ("stoi", "2"), ("stoi", None)]
    columns = [
        ScoreColumn(np.full(2, n / 8), *kind)
        for n, kind in enumerate([*kinds, ("predictor:mine", "3")])
    ]
    study = replace(Study.from_frame(systems(2, a=0)), scores=name_columns(columns))
    (tmp_path / "scores.csv").write_bytes(as_csv(export_scores(study)))
    with pytest.warns(UserWarning, match="would mix with other scores"):
        copies = Study.from_table(tmp_path / "scores.csv"), Study.from_frame(study.to_frame())
    for copy in copies:
        assert {name: (c.values[0] * 8, c.higher_is_better) for name, c in copy.scores.items()} == {
            "lsd": (0, False),
            "lsd_imported": (1, False),
            "stoi_1_align_off": (2, True),
            "stoi_2": (3, True),
            "stoi": (4, True),
            "predictor_mine": (5, None),
        }
