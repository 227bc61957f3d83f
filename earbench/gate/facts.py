"""What a build must keep, whether or not a measure hears it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from earbench.gate.records import Criterion
from earbench.stats.labels import Floats, Mask
from earbench.study.study import Study

_BITRATE = re.compile(
    r"(?P<number>\d{1,9}(?:[.,]\d+)?) ?(?P<kilo>k)?(?P<unit>bps|b/s|bit/s)?", re.IGNORECASE
)
# Speech codecs run from about 400 bit/s to 400 kbit/s.
_LEAST_BITS_A_SECOND = 400
_USUAL_GAP_DB = 4
_MOST_FILES = 0.75
# Output at another rate is resampled, which ends its band here.
_RESAMPLED_SHARE = 0.95


@dataclass(frozen=True)
class Fact:
    values: Callable[[Study], Floats]
    """NaN for an item that it does not apply to."""

    criterion: Criterion

    needs_steady_baseline: bool = False
    """A recording of a call has a delay and a length of its own, which say nothing of the build."""


def bitrates(study: Study) -> Floats:
    """Each item's `bitrate` tag in kbit/s. Bare numbers are bit/s if they are mostly large."""
    tags = study.tag("bitrate")
    found = [_BITRATE.fullmatch(tag.strip()) for tag in tags.names]
    numbers = np.array([float(f["number"].replace(",", ".")) if f else math.nan for f in found])
    is_bare = np.array([bool(f and not (f["kilo"] or f["unit"])) for f in found], np.bool_)
    in_bits = np.array([bool(f and f["unit"] and not f["kilo"]) for f in found], np.bool_)
    if is_bare.any() and np.median(numbers[is_bare]) >= _LEAST_BITS_A_SECOND:
        in_bits |= is_bare
    return np.where(numbers > 0, numbers / np.where(in_bits, 1000, 1), np.nan)[tags.codes]


def keeps_waveform(study: Study) -> Floats:
    """1 for an item that follows its reference's waveform, and 0 for one that was regenerated."""
    return _coded(study, "delay_method", waveform=1, envelope=0)


def _coded(study: Study, diagnostic: str, **numbers: float) -> Floats:
    found = study.pairs.words(diagnostic)
    return np.array([numbers.get(name, np.nan) for name in found.names], np.float64)[found.codes]


def _where(applies: Mask, values: Floats) -> Floats:
    return np.where(applies, values, np.nan)


def _among(applies: Mask, study: Study, diagnostic: str) -> Floats:
    if not applies.any():
        return np.full(len(study), np.nan)
    return _where(applies, study.pairs.numbers(diagnostic))


def _plain(diagnostic: str) -> Callable[[Study], Floats]:
    return lambda study: study.pairs.numbers(diagnostic)


def _of_stereo(diagnostic: str) -> Callable[[Study], Floats]:
    return lambda study: np.abs(_among(_is_stereo(study), study, diagnostic))


def _without_reference(diagnostic: str) -> Callable[[Study], Floats]:
    return lambda study: _among(study.pairs.references.equals(""), study, diagnostic)


def _is_stereo(study: Study) -> Mask:
    return study.pairs.numbers("reference_channels") > 1


def _is_waveform_codec(study: Study) -> Mask:
    """A neural codec can come near enough to the waveform in a few of its files."""
    keeps, conditions = keeps_waveform(study), study.conditions
    return np.asarray((keeps == 1) & (conditions.mean(keeps) > _MOST_FILES)[conditions.codes])


def _bandwidth(study: Study) -> Floats:
    band, rate = map(study.pairs.numbers, ("degraded_bandwidth_hz", "reference_rate"))
    highest = _RESAMPLED_SHARE * rate / 2
    return np.where(band > highest, highest, band)


def _delay(study: Study) -> Floats:
    return _where(~np.isnan(keeps_waveform(study)), np.abs(study.pairs.numbers("delay_ms")))


def _length_error(study: Study) -> Floats:
    """A file may be longer by its delay."""
    numbers = study.pairs.numbers
    surplus_ms = 1000 * (numbers("degraded_seconds") - numbers("reference_seconds"))
    return np.minimum(np.abs(surplus_ms), np.abs(surplus_ms - numbers("delay_ms"))).round(1)


def _channel_errors(study: Study) -> Floats:
    numbers = study.pairs.numbers
    surplus = numbers("degraded_channels") - numbers("reference_channels")
    return np.abs(surplus) + numbers("silent_channels")


def _inverted(study: Study) -> Floats:
    return _coded(study, "polarity", inverted=1, normal=0, unknown=0)


def _channel_delay(study: Study) -> Floats:
    """Without the waveform, a delay is known to milliseconds only."""
    return _where(_is_waveform_codec(study), _of_stereo("channel_delay_change_ms")(study))


def _background_gaps(study: Study) -> Floats:
    """A vocoder makes up its pauses, and any codec thins them a little."""
    gaps = np.maximum(study.pairs.numbers("background_gap_db") - _USUAL_GAP_DB, 0)
    return _where(_is_waveform_codec(study), gaps)


def _leakage(study: Study) -> Floats:
    return _among(_is_stereo(study), study, "leakage_db")


def _limits(
    unit: str, mean: float, item: float, higher_is_better: bool | None = False
) -> Criterion:
    return Criterion(
        role="fact", unit=unit, higher_is_better=higher_is_better, margin=mean, item_margin=item
    )


FACTS = {
    "channel_errors": Fact(_channel_errors, _limits("", 0.25, 0.5)),
    "balance_error": Fact(_of_stereo("channel_level_change_db"), _limits("dB", 1, 3)),
    "width_error": Fact(_of_stereo("channel_correlation_change"), _limits("", 0.1, 0.3)),
    "channel_delay": Fact(_channel_delay, _limits("ms", 0.1, 0.3)),
    "leakage": Fact(_leakage, _limits("dB", 6, 20)),
    "inverted": Fact(_inverted, _limits("", 0.25, 0.5)),
    "bandwidth": Fact(_bandwidth, _limits("Hz", 250, 3000, True)),
    "added_treble": Fact(_plain("added_treble_db"), _limits("dB", 6, 15)),
    "dc_offset": Fact(
        lambda study: np.abs(study.pairs.numbers("degraded_offset")), _limits("", 0.01, 0.03)
    ),
    "level_error": Fact(
        lambda study: np.abs(study.pairs.numbers("gain_db")), _limits("dB", 1.5, 6)
    ),
    "missing_speech": Fact(_plain("missing_speech"), _limits("", 0.01, 0.1)),
    "background_gaps": Fact(_background_gaps, _limits("dB", 1, 60)),
    "delay": Fact(_delay, _limits("ms", 10, 15), needs_steady_baseline=True),
    "length_error": Fact(_length_error, _limits("ms", 50, 100), needs_steady_baseline=True),
    "plays": Fact(_plain("plays"), _limits("", 0.25, 0.5, True), needs_steady_baseline=True),
    "level": Fact(_without_reference("degraded_level_db"), _limits("dB", 1.5, 6, None)),
    "length": Fact(_without_reference("degraded_seconds"), _limits("s", 0.25, 0.5, None)),
    "bitrate": Fact(bitrates, _limits("kbit/s", 5, 25).model_copy(update={"percent": True})),
}
