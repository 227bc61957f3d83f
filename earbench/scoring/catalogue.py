"""Every measure that this installation knows: the built-in families, then other distributions'."""

import difflib
import importlib
import logging
import pkgutil
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points
from types import MappingProxyType

import earbench.scoring.measures
from earbench.errors import InputError
from earbench.scoring.measure import Measure, MeasureDescription
from earbench.scoring.records import Options, pair_digest

__all__ = [
    "Measure",
    "MeasureDescription",
    "catalogue",
    "check_measures",
    "describe_measures",
    "measure_names",
    "missing_from_panels",
    "pair_digest",
    "resolve_measures",
]

ENTRY_POINT_GROUP = "earbench.measures"
FAMILIES = ("spectral", "waveform", "mos", "intelligibility", "recognition")

PANELS = {
    "codec": (
        *("quality", "pesq_wb", "visqol", "visqol_audio", "zimtohrli", "distill_mos", "stoi"),
        *("mel_distance", "stft_distance", "si_sdr", "f0_rmse", "voicing_error"),
        "speaker_similarity",
    ),
    "enhancement": (
        *("quality", "pesq_wb", "csig", "cbak", "covl", "stoi", "estoi", "si_sdr", "seg_snr"),
        *("dnsmos_ovrl", "dnsmos_sig", "dnsmos_bak", "dnsmos_p808", "distill_mos"),
    ),
    "voip": (
        *("quality", "pesq_wb", "pesq_nb", "visqol", "stoi", "phone_accuracy"),
        *("plcmos", "dnsmos_ovrl", "distill_mos"),
    ),
}
"""What a kind of paper reports. A panel's name stands for its measures in any list of them."""

# What a recording with no reference is told to install, if nothing here can score it.
_WORTH_INSTALLING = ("distill_mos", "dnsmos_ovrl")

logger = logging.getLogger(__name__)


@cache
def catalogue() -> Mapping[str, Measure]:
    """The measures by name, family by family."""
    measures = {measure.name: measure for measure in sorted(_built_in(), key=_family_order)}
    for measure in _from_entry_points():
        is_taken = measure.name in measures or measure.name in PANELS
        if is_taken or not re.fullmatch(r"[a-z][a-z0-9_]*", measure.name):
            logger.warning("Measure %r is left out: its name is taken or invalid.", measure.name)
        else:
            measures[measure.name] = measure
    return MappingProxyType(measures)


def describe_measures() -> list[MeasureDescription]:
    return [measure.describe() for measure in catalogue().values()]


def measure_names(names: str | Iterable[str] | None) -> list[str]:
    """A list or comma list with each panel spelt out, and each name once."""
    return list(dict.fromkeys(each for name in _listed(names) for each in PANELS.get(name, [name])))


def check_measures(names: str | Iterable[str] | None) -> list[str]:
    """A list or comma list of measures and panels, as a list. An unknown name raises."""
    listed = _listed(names)
    for name in listed:
        if name not in catalogue() and name not in PANELS:
            raise InputError(_unknown(name), code="unknown_measure")
    return listed


def resolve_measures(
    names: str | Iterable[str] | None, *, reference_rate: int | None, options: Options
) -> list[str]:
    """Check a list or comma list of names. With none, give the default panel for such a pair.

    The rate is None if there is no reference. A panel gives those of its measures that can score
    the pair here or, if none can, them all, so that each says what it lacks.
    """

    def usable(panel: Iterable[str]) -> list[str]:
        return [name for name in panel if not catalogue()[name].obstacle(reference_rate, options)]

    chosen: list[str] = []
    for name in check_measures(names):
        chosen += (usable(PANELS[name]) or PANELS[name]) if name in PANELS else [name]
    if chosen:
        return list(dict.fromkeys(chosen))
    if reference_rate is None:
        return usable(catalogue()) or list(_WORTH_INSTALLING)
    return usable(
        name
        for name, measure in catalogue().items()
        if (measure.default(reference_rate) if callable(measure.default) else measure.default)
    )


def missing_from_panels(names: str | Iterable[str] | None) -> dict[str, list[str]]:
    """The measures of the named panels that are not installed, by how to get them."""
    missing: dict[str, list[str]] = {}
    for name in measure_names(name for name in _listed(names) if name in PANELS):
        if how_to_get := catalogue()[name].describe().how_to_get:
            missing.setdefault(how_to_get, []).append(name)
    return missing


def _listed(names: str | Iterable[str] | None) -> list[str]:
    listed = names.split(",") if isinstance(names, str) else names or ()
    return [name.strip() for name in listed if name.strip()]


def _unknown(name: str) -> str:
    near = difflib.get_close_matches(name[:64].lower(), [*catalogue(), *PANELS])
    hint = f"Did you mean {' or '.join(near)}?" if near else "`earbench measures` lists them."
    return f"There is no measure named {name[:64]!r}. {hint}"


def _family_order(measure: Measure) -> int:
    return FAMILIES.index(measure.family) if measure.family in FAMILIES else len(FAMILIES)


def _built_in() -> Iterator[Measure]:
    package = earbench.scoring.measures
    for found in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        yield from getattr(importlib.import_module(found.name), "MEASURES", ())


def _from_entry_points() -> Iterator[Measure]:
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            loaded = entry.load()
        except Exception:
            # Another distribution's fault must not take the built-in measures with it.
            logger.exception("The measures of %s could not be loaded.", entry.value)
            continue
        for measure in loaded if isinstance(loaded, list | tuple) else [loaded]:
            if isinstance(measure, Measure):
                yield measure
            else:
                logger.warning("%s is left out: it is not a Measure.", entry.value)
