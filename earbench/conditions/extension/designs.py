"""Each system: what it hears, what it estimates, and how that becomes an envelope."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from earbench.audio.arrays import Floats, Samples
from earbench.conditions.extension import bands, features
from earbench.conditions.extension.bands import Excitation, Narrowband, Window, in_context
from earbench.conditions.extension.codebook import CodebookHmm
from earbench.conditions.extension.phonetic import PhoneticHmm
from earbench.conditions.extension.regression import Regression, with_deltas
from earbench.errors import InputError

Estimator = CodebookHmm | PhoneticHmm | Regression


@dataclass(frozen=True)
class ExtenderDesign:
    kind: type[Estimator]
    features: Callable[[Narrowband], Floats]
    excitation: Excitation
    reach: int = 0
    """How many frames it hears on each side. Deltas are a projection of those."""

    stride: int = 1
    """At 2 it skips every other frame, so that those it hears do not overlap."""

    window: Window = "hann"
    target_window: Window = "hann"
    lp_order: int | None = None
    """Given one, it estimates LP coefficients. Otherwise it estimates cepstra."""

    deltas: bool = False
    """Whether half of its features, and half of its targets, are slopes."""

    by_frame: bool = True
    """Whether it gives the high band's level over the frame's own, or over the whole speech's."""

    penalty: float = 1
    """What too loud a high band costs beside too quiet a one, unless the step says."""

    def rows(self, speech: Narrowband) -> Floats:
        heard = speech if speech.window == self.window else replace(speech, window=self.window)
        return in_context(self.features(heard), self.reach)[:: self.stride]

    def targets(self, wideband: Samples, speech: Narrowband) -> Floats:
        """What it should answer to each of `rows`. The first column is a level."""
        if self.lp_order is None:
            targets = bands.true_envelopes(wideband, self.target_window)
        else:
            targets = bands.true_predictors(wideband, self.lp_order)
        targets[:, 0] -= self._origin(speech)
        if self.deltas:
            slopes = with_deltas(np.eye(targets.shape[1]), self.reach)
            targets = in_context(targets, self.reach) @ slopes
        return targets[:: self.stride]

    def envelopes(self, estimates: Floats, speech: Narrowband) -> Floats:
        """From estimates of `targets` to an envelope for every frame."""
        if self.lp_order is not None:
            estimates = bands.envelopes_of(estimates[:, : self.lp_order + 1])
        envelopes = estimates.copy()
        envelopes[:, 0] += self._origin(speech)[:: self.stride]
        return envelopes.repeat(self.stride, axis=0)[: len(speech.power)]

    def _origin(self, speech: Narrowband) -> Floats:
        """What levels are measured from, so that they do not depend on gain."""
        if self.by_frame:
            return speech.log_level
        return np.full(len(speech.power), speech.speech_log_level)


_abe1a = ExtenderDesign(
    CodebookHmm,
    features.waveform_features,
    "modulated",
    stride=2,
    window="rectangular",
    target_window="rectangular",
)
_abe1b = replace(_abe1a, target_window="blackman")
_abe1c = replace(_abe1b, reach=1, stride=1, window="blackman")
_gmm = partial(
    ExtenderDesign,
    Regression,
    features.log_mel_energies,
    "shifted",
    lp_order=bands.ORDER,
    by_frame=False,
)

DESIGNS = {
    "hmm-rectangular": _abe1a,
    "hmm-static": _abe1b,
    "hmm": _abe1c,
    "phonetic": replace(_abe1c, kind=PhoneticHmm, excitation="folded"),
    "gmm": _gmm(),
    "gmm-deltas": _gmm(reach=2, deltas=True, lp_order=4),
    "gmm-memory": _gmm(reach=1),
    "gmm-memory-2": _gmm(reach=2),
    "gmm-memory-3": _gmm(reach=3),
    "asymmetric": ExtenderDesign(Regression, features.cepstra_and_voicing, "turned", penalty=5),
}


def known_system(name: str) -> str:
    if name not in DESIGNS:
        raise InputError(f"there is no system {name!r}, only {', '.join(DESIGNS)}")
    return name
