"""libopus itself, which unlike ffmpeg's wrapper has DTX and starts in no time."""

import ctypes
import ctypes.util
from functools import cache

import numpy as np

LIBRARY = ctypes.util.find_library("opus")

# From opus_defines.h.
_VOIP = 2048
_SET_BITRATE, _SET_COMPLEXITY, _SET_DTX = 4002, 4010, 4016
_FRAMES_A_SECOND = 50
_LONGEST_PACKET = 1275


@cache
def _library():
    library = ctypes.CDLL(LIBRARY)
    library.opus_encoder_create.restype = library.opus_decoder_create.restype = ctypes.c_void_p
    return library


def opus(samples, rate, kbps, *, complexity=10, dtx=False, loss=0.0, seed=0):
    """The decoder's floats, with the codec's delay left in, and the kbit/s that were spent."""
    library, channels, step = _library(), samples[0].size, rate // _FRAMES_A_SECOND
    encoder = ctypes.c_void_p(library.opus_encoder_create(rate, channels, _VOIP, None))
    decoder = ctypes.c_void_p(library.opus_decoder_create(rate, channels, None))
    settings = {_SET_BITRATE: round(1000 * kbps), _SET_COMPLEXITY: complexity, _SET_DTX: int(dtx)}
    for request, value in settings.items():
        assert library.opus_encoder_ctl(encoder, request, value) == 0

    frames = np.zeros((len(samples) // step + 2, step, *samples.shape[1:]), np.float32)
    whole = frames.reshape(-1, *samples.shape[1:])
    whole[: len(samples)] = samples
    is_lost = np.random.default_rng(seed).random(len(frames)) < loss
    packet, spent = ctypes.create_string_buffer(_LONGEST_PACKET), 0
    for frame, lost in zip(frames, is_lost, strict=True):
        at = frame.ctypes.data_as(ctypes.c_void_p)
        size = library.opus_encode_float(encoder, at, step, packet, _LONGEST_PACKET)
        assert library.opus_decode_float(decoder, None if lost else packet, size, at, step, 0) > 0
        spent += size
    library.opus_encoder_destroy(encoder)
    library.opus_decoder_destroy(decoder)
    return whole, 8 * spent * _FRAMES_A_SECOND / len(frames) / 1000
