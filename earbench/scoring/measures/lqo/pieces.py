"""Long recordings, for the models whose memory grows with what they are given."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from earbench.audio.arrays import Samples
from earbench.audio.framing import excerpt
from earbench.audio.recording import is_silent
from earbench.audio.resample import resample
from earbench.scoring.measure import MeasureError, Outcome
from earbench.scoring.measures.lqo.utterances import pieces
from earbench.scoring.pair import Pair

LONGEST_WHOLE_S = 60


def whole_or_in_pieces(
    pair: Pair,
    rate: int,
    model: Callable[[Samples, Samples], float],
    *,
    worst: float,
    aligns_for_itself: bool,
) -> float | Outcome:
    """What a model makes of the pair at `rate`."""
    if max(pair.reference.seconds, pair.degraded.seconds) <= LONGEST_WHOLE_S:
        return model(*(pair.as_recorded(rate) if aligns_for_itself else pair.aligned(rate)))
    paired = _recorded_pieces if aligns_for_itself else _aligned_pieces
    return mean_of_pieces(
        (worst if is_silent(theirs) else model(ours, theirs), share)
        for ours, theirs, share in paired(pair, rate)
    )


def mean_of_pieces(scores_and_shares: Iterable[tuple[float, float]]) -> Outcome:
    found = list(scores_and_shares)
    if not found:
        raise MeasureError("No speech was found in the recording.", code="no_speech")
    scores, shares = zip(*found, strict=True)
    return Outcome(
        float(np.average(scores, weights=shares)),
        {"pieces": len(scores), "lowest_piece": min(scores)},
        (f"Over {LONGEST_WHOLE_S} s long, it was scored in {len(scores)} pieces cut at pauses.",),
    )


def _aligned_pieces(pair: Pair, rate: int) -> Iterator[tuple[Samples, Samples, float]]:
    for piece, share in pair.of_reference(pieces, pair.rate):
        if share:
            ours, theirs = (resample(each[piece], pair.rate, rate) for each in pair.aligned())
            yield ours, theirs, share


def _recorded_pieces(pair: Pair, rate: int) -> Iterator[tuple[Samples, Samples, float]]:
    """Each is resampled alone, so that the whole pair is never held at a higher rate."""
    reference, degraded = pair.reference, pair.degraded
    # Both files must be cut at the same pause, even if alignment is off for the other measures.
    delay = pair.found_delay if pair.delay.method == "off" else pair.delay
    drifted_rate = (1 + pair.drift) * degraded.rate
    for piece, share in pair.of_reference(pieces, pair.rate):
        if share:
            times = (piece.start / pair.rate, piece.stop / pair.rate)
            start, stop = (round((time + delay.at(time)) * drifted_rate) for time in times)
            theirs = excerpt(degraded.samples, start, max(stop, start + degraded.rate))
            yield (
                resample(reference.samples[piece], pair.rate, rate),
                resample(theirs, degraded.rate, rate),
                share,
            )
