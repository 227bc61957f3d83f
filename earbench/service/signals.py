"""Shows and plays a window of an item. Nothing here changes what is stored.

Decoding and aligning a long pair takes seconds, so the last few are kept in temporary folders.
"""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from earbench.db.items import find_item, pair_of
from earbench.db.studies import find_study
from earbench.documents.signals import (
    LONGEST_EXCERPT_S,
    AudioQuery,
    Clock,
    Phones,
    SignalWindow,
    SpectrogramQuery,
    Spectrograms,
    Window,
)
from earbench.errors import InputError, NotFoundError
from earbench.execution import excerpts
from earbench.execution.pairs import PairInput, PairReader
from earbench.scratch import scratch_folder
from earbench.service import caches
from earbench.service.context import Service


def pair_named(service: Service, study: str, item: str) -> PairInput:
    with service.database.reading() as session:
        pair = pair_of(find_item(session, find_study(session, study), item))
    if pair is None:
        raise NotFoundError(f"Item {item!r} has no audio.", code="no_audio")
    return pair


def spectrograms_in(service: Service, pair: PairInput, query: SpectrogramQuery) -> Spectrograms:
    aligned = _align(service, pair, query.channel, query.play, query.clock)
    start_s, end_s = _bounds(query, aligned)
    return service.pool.call(excerpts.draw_spectrograms, aligned, start_s, end_s, query.columns)


def audio_in(service: Service, pair: PairInput, query: AudioQuery) -> bytes:
    channels = (0, 1) if query.stereo else (query.channel,)
    aligned = [_align(service, pair, channel, query.play, query.clock) for channel in channels]
    return service.pool.call(excerpts.cut_audio, aligned, *_excerpt_bounds(query, aligned[0]))


def phones_in(service: Service, pair: PairInput, window: Window) -> Phones:
    part = window.channel, window.play

    def recognise() -> bytes:
        with reader_of(service, pair) as reader:
            phones = service.pool.call(excerpts.recognise_phones, reader, *part)
            return phones.model_dump_json().encode()

    start_s, end_s = _excerpt_bounds(window, _align(service, pair, *part))
    whole = Phones.model_validate_json(caches.answer((phones_in, pair, part), recognise))
    steps = [step for step in whole.steps if step.overlaps(start_s, end_s)]
    return Phones(steps=steps, reason=whole.reason)


def _align(
    service: Service, pair: PairInput, channel: int | None, play: int, clock: Clock = "reference"
) -> excerpts.AlignedPair:
    # The degraded file's clock covers every play.
    play = play if clock == "reference" else 0

    def align() -> excerpts.AlignedPair:
        with ExitStack() as on_failure, reader_of(service, pair) as reader:
            folder = on_failure.enter_context(scratch_folder())
            aligned = service.pool.call(excerpts.align_into, folder, reader, channel, play, clock)
            kept = on_failure.pop_all()
        # The folder outlasts its place in the memo for as long as a request is reading it.
        weakref.finalize(aligned, kept.close)
        return aligned

    return caches.aligned_pair((pair, channel, play, clock), align)


@contextmanager
def reader_of(service: Service, pair: PairInput) -> Iterator[PairReader]:
    with scratch_folder() as scratch:
        locate = partial(service.store.local_path, scratch=scratch)
        yield PairReader.of(pair, locate, service.limits)


def _bounds(window: Window, aligned: excerpts.AlignedPair) -> tuple[float, float]:
    end_s = aligned.seconds if window.end_s is None else window.end_s
    if not (isinstance(window, SignalWindow) and window.pad):
        if window.start_s < 0:
            raise InputError(f"`start_s` is {window.start_s:g}, but the item starts at 0.")
        end_s = min(end_s, aligned.seconds)
    if round(window.start_s * aligned.rate) >= round(end_s * aligned.rate):
        raise InputError(
            f"The item lasts {aligned.seconds:g} s, "
            f"and has no sample from {window.start_s:g} s to {end_s:g} s."
        )
    return window.start_s, end_s


def _excerpt_bounds(window: Window, aligned: excerpts.AlignedPair) -> tuple[float, float]:
    start_s, end_s = _bounds(window, aligned)
    if end_s > start_s + LONGEST_EXCERPT_S:
        raise InputError(
            f"The window is {end_s - start_s:g} s long. "
            f"Choose at most {LONGEST_EXCERPT_S} s, with `start_s` and `end_s`."
        )
    return start_s, end_s
