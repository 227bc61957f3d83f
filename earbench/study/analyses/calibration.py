"""Fitting a predictor on a study."""

import shlex
from collections.abc import Mapping, Sequence
from datetime import datetime

from pydantic import Field

from earbench.errors import InputError
from earbench.scoring.records import Failure, Score
from earbench.stats.options import Curve, Selection
from earbench.stats.predictor import Predictor, fit_predictor
from earbench.stats.records import Record
from earbench.study.analyses.base import chosen_measures
from earbench.study.view import View
from earbench.tables.results import Tabular, row_of
from earbench.tables.writers import ResultTable, Row


class PredictorInput(Record):
    measure: str
    version: str | None = Field(description="Null for imported scores.")


class Calibration(Predictor):
    """A predictor, and what it was fitted on."""

    study: str
    selection: Selection
    group_by: str
    inputs: dict[str, PredictorInput]
    controls: list[str] = Field([], description="The hidden reference and anchors, if left out.")


class StoredPredictor(Calibration, Tabular):
    name: str
    version: int
    created_at: datetime

    def score(self, scores: Mapping[str, Score]) -> Score:
        """Its prediction from a pair's scores."""
        version, values, warnings = str(self.version), {}, []
        for name, used in self.inputs.items():
            score = scores[used.measure]
            if score.value is None:
                cause = f" {score.error.message}" if score.error else ""
                code = score.error.code if score.error else "not_applicable"
                message = f"It needs {used.measure}, which has no value.{cause}"
                return Score(version=version, error=Failure(code=code, message=message))
            if used.version is None:
                warnings.append(
                    f"It was fitted on imported {used.measure} scores, which may differ."
                )
            elif used.version != score.version:
                message = (
                    f"It was fitted on {used.measure} version {used.version}, not {score.version}. "
                    f"To refit it, run `{'`, then `'.join(self.refit_commands())}`."
                )
                return Score(version=version, error=Failure(code="not_applicable", message=message))
            values[name] = score.value
        prediction = self.predict_one(values)
        if prediction.extrapolated:
            outside = ", ".join(prediction.extrapolated)
            warnings.append(
                f"{outside} is outside the range of the fit, so the interval may not hold."
            )
        details = {"scale": self.scale.value, "interval": list(prediction.interval)}
        return Score(
            value=prediction.mos, version=version, details=details, warnings=tuple(warnings)
        )

    def refit_commands(self) -> list[str]:
        """Score its study again with the installed measures, and fit it as before."""
        measures = ",".join(dict.fromkeys(used.measure for used in self.inputs.values()))
        computed = {used.measure: None for used in self.inputs.values() if used.version}
        settings = self.selection.model_dump(mode="json", exclude_defaults=True)
        settings |= {"group_by": self.group_by, "mapping": self.mapping.kind}
        submit = ["submit", "--study", self.study, "--measures", ",".join(computed)]
        fit = ["predictor", "fit", self.name, "--study", self.study, "--measures", measures]
        for name, value in settings.items():
            flag = "--" + name.replace("_", "-")
            for each in value if isinstance(value, list) else [value]:
                fit += [flag] if each is True else [flag, each]
        return [shlex.join(["earbench", *words]) for words in (submit, fit)]

    def tables(self) -> list[ResultTable]:
        test = self.validation
        rows: list[Row] = [
            {"model": f"predictor:{self.name}"} | row_of(test.predictor),
            {"model": f"{test.best_single_measure} alone"} | row_of(test.best_single),
            {"model": "the mean MOS", "rmse": test.rmse_of_mean},
        ]
        title = (
            f"predictor:{self.name}, version {self.version}: {self.scale.name} from "
            f"{', '.join(self.inputs)}, fitted on {self.study}"
        )
        chosen = self.selection.model_dump(mode="json", exclude_defaults=True)
        if choices := "; ".join(f"{name} {_words(value)}" for name, value in chosen.items()):
            title += f" ({choices})"
        notes = [
            f"Tested on {test.items:,} items in {test.folds} folds, leaving out each of "
            f"{test.groups:,} groups (by {self.group_by}) in turn."
            + (f" {test.left_out:,} more items could not be used." if test.left_out else ""),
            f"A prediction's 95% interval is {self.margin:.3g} either way.",
            test.verdict,
        ]
        if self.controls:
            notes.append(f"The controls ({', '.join(self.controls)}) were left out of the fit.")
        return [ResultTable(title, rows, notes=notes)]


def _words(value: object) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)


def calibrate(view: View, measures: Sequence[str], *, group_by: str, mapping: Curve) -> Calibration:
    view = view.without_controls()
    if view.scale is None:
        raise InputError(f"Study {view.study.name!r} has no ratings to fit a predictor to.")
    # Another predictor may have seen these very items, so it is neither an input nor a rival.
    columns = {name: each for name, each in view.study.scores.items() if not each.is_prediction}
    chosen = chosen_measures(view, measures)
    if not_usable := [name for name in chosen if name not in columns]:
        raise InputError(f"{not_usable[0]} is a predictor itself. Name the measures behind it.")
    predictor = fit_predictor(
        {name: view.scores(name) for name in columns},
        view.ratings.mos,
        view.labels(group_by),
        measures=chosen,
        scale=view.scale,
        mapping=mapping,
    )
    return Calibration(
        **dict(predictor),
        study=view.study.name,
        selection=Selection(**view.selection.model_dump(include=set(Selection.model_fields))),
        group_by=group_by,
        controls=list(view.controls),
        inputs={
            name: PredictorInput(measure=columns[name].measure, version=columns[name].version)
            for name in chosen
        },
    )
