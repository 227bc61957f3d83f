import io
import sys
import tracemalloc

import numpy as np
import pytest
import soundfile

from earbench.audio.decode import Limits, RawFormat, probe, read_recording
from earbench.audio.recording import recording_from_array
from earbench.errors import InputError, LimitError
from tests.audio.helpers import RATE, encoded, noise

ENCODER_DELAY = 576


@pytest.fixture(scope="module")
def pcm(speech):
    return np.round(speech * 32767).astype(np.int16)


def with_declared_length(flac, frames):
    field = int.from_bytes(flac[21:26]) >> 36 << 36 | frames
    return flac[:21] + field.to_bytes(5) + flac[26:]


@pytest.fixture(scope="module")
def long_flac():
    """Twenty minutes in a few kilobytes."""
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", 8000, 1, format="FLAC") as sound:
        for _ in range(20):
            sound.write(np.zeros(60 * 8000, np.int16))
    return file.getvalue()


@pytest.mark.parametrize(
    ("container", "subtype"),
    [
        *[("WAV", subtype) for subtype in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")],
        *[(container, "PCM_16") for container in ("FLAC", "AIFF", "NIST", "CAF", "AU")],
        *[(container, "PCM_24") for container in ("FLAC", "WAVEX", "RF64", "W64")],
    ],
)
def test_lossless_containers_give_the_same_samples(pcm, container, subtype):
    recording = read_recording(encoded(pcm / 32768, format=container, subtype=subtype))
    assert recording.rate == RATE
    assert np.array_equal(recording.samples, pcm / 32768)


@pytest.mark.parametrize(
    ("container", "subtype"),
    [
        *[("WAV", subtype) for subtype in ("PCM_U8", "ALAW", "ULAW")],
        *[("OGG", subtype) for subtype in ("VORBIS", "OPUS")],
        ("MP3", "MPEG_LAYER_III"),
    ],
)
def test_lossy_formats_are_read(speech, container, subtype):
    samples = read_recording(encoded(speech, format=container, subtype=subtype)).samples
    assert np.corrcoef(samples[: len(speech)], speech)[0, 1] > 0.95


@pytest.mark.parametrize(("order", "dtype"), [("little", "<i2"), ("big", ">i2")])
def test_headerless_pcm_is_read_as_declared(pcm, order, dtype):
    recording = read_recording(pcm.astype(dtype).tobytes(), raw=RawFormat(8000, "pcm16", order))
    assert recording.rate == 8000
    assert np.array_equal(recording.samples, pcm / 32768)


def test_headerless_pcm_that_starts_like_an_mp3_is_not_guessed_at(pcm):
    data = b"\xff\xfb" + pcm.tobytes()
    with pytest.raises(InputError, match=r"a\.raw .*raw_rate, raw_encoding and raw_byte_order"):
        read_recording(data, name="a.raw")
    assert len(read_recording(data, name="a.48k", raw=RawFormat(RATE)).samples) == len(pcm) + 1


def test_a_header_wins_over_a_declared_format_and_a_suffix(pcm):
    assert read_recording(encoded(pcm), name="a.pcm", raw=RawFormat(8000)).rate == RATE


def test_half_a_sample_means_the_encoding_is_wrong(pcm):
    with pytest.raises(InputError, match="whole number of pcm16"):
        read_recording(pcm.tobytes()[:-1], raw=RawFormat(RATE))


def test_a_stored_file_needs_no_suffix(tmp_path, pcm):
    (tmp_path / "0a1b").write_bytes(encoded(pcm, format="FLAC"))
    assert probe(tmp_path / "0a1b", name="speech.flac").frames == len(pcm)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"not audio at all\n" * 500, "no audio header"),
        (b"RIFF" + bytes(4000), "cannot be decoded"),
        (encoded(np.zeros(10)), "10 samples"),
        (encoded(np.zeros(0)), "0 samples"),
        (encoded(np.r_[np.zeros(8000), np.nan], subtype="FLOAT"), "NaN or infinity, first at 0.5"),
        (encoded(np.r_[np.zeros(8000), -np.inf], subtype="FLOAT"), "NaN or infinity"),
        (encoded(np.full(8000, 1e30), subtype="FLOAT"), "full scale is 1"),
        (encoded(np.zeros(8000), rate=100), "100 Hz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_name(data, cause):
    with pytest.raises(InputError, match=rf"^bad\.wav .*{cause}"):
        read_recording(data, name="bad.wav")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.wav"):
        read_recording(tmp_path / "gone.wav")


def test_too_many_bytes_are_refused(pcm):
    with pytest.raises(LimitError, match="limit is 1,000"):
        probe(encoded(pcm), limits=Limits(max_bytes=1000))


@pytest.mark.parametrize(
    ("declared", "cause"),
    [(20 * 60 * 8000, "limit of 600 s"), (0, "limit of 600 s"), (8000, "damaged")],
    ids=["honest", "unknown", "understated"],
)
def test_a_small_flac_that_is_too_long_is_refused_without_the_memory(long_flac, declared, cause):
    tracemalloc.start()
    with pytest.raises(InputError, match=cause):
        read_recording(with_declared_length(long_flac, declared), limits=Limits(max_seconds=600))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * 2**20


def test_a_flac_from_a_pipe_has_no_length_and_is_read_whole(pcm):
    piped = with_declared_length(encoded(pcm, format="FLAC"), 0)
    assert np.array_equal(read_recording(piped).samples, pcm / 32768)


@pytest.mark.parametrize(("container", "field"), [("WAV", slice(40, 44)), ("RF64", slice(20, 44))])
def test_a_wav_whose_length_was_never_written_is_read_whole(pcm, container, field):
    data = bytearray(encoded(pcm, format=container))
    data[field] = bytes(field.stop - field.start)
    assert np.array_equal(read_recording(bytes(data)).samples, pcm / 32768)


@pytest.mark.parametrize("tag", [b"", b"ID3\4\0\0\0\0\1\0" + bytes(128)], ids=["bare", "ID3"])
@pytest.mark.parametrize(("rate", "channels"), [(8000, 1), (24_000, 2), (44_100, 1), (48_000, 2)])
def test_a_variable_rate_mp3_with_no_length_is_read_whole(speech, rate, channels, tag):
    # A decoder that goes by the loud first frames takes the file for shorter than it is.
    samples = np.r_[noise(rate // 4) / 4, np.zeros(2 * rate), speech[RATE : 2 * RATE]]
    mp3 = encoded(np.tile(samples[:, None], channels), rate, "MP3")
    first_audio = mp3.index(mp3[:2], mp3.index(b"Xing") + 150)
    whole, piped = (read_recording(data).samples for data in (mp3, tag + mp3[first_audio:]))
    assert len(whole) == len(samples)
    assert piped[ENCODER_DELAY:][: len(whole)] == pytest.approx(whole, abs=1e-5)


def test_joined_mp3s_are_read_whole(speech):
    mp3 = encoded(speech, format="MP3")
    assert read_recording(mp3 + mp3).seconds == pytest.approx(2 * len(speech) / RATE, abs=0.35)


@pytest.mark.parametrize("ending", ["cut", "tag"])
def test_an_mp3_with_no_length_may_end_within_a_frame_or_before_a_long_tag(speech, ending):
    mp3 = encoded(speech, format="MP3")
    piped = mp3[mp3.index(mp3[:2], mp3.index(b"Xing") + 150) :]
    whole = read_recording(piped).samples
    samples = read_recording(piped[:-20] if ending == "cut" else piped + bytes(5000)).samples
    assert len(whole) - len(samples) <= 576
    assert np.array_equal(samples, whole[: len(samples)])
    with pytest.raises(InputError, match="cannot be decoded"):
        read_recording(piped + bytes(5000) + piped)


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_chained_ogg_streams_are_read_whole(speech, subtype):
    links = [encoded(part, format="OGG", subtype=subtype) for part in np.array_split(speech, 3)]
    expected = np.concatenate([read_recording(link).samples for link in links])
    assert np.array_equal(read_recording(b"".join(links)).samples, expected)
    with pytest.raises(InputError, match="changes its sample rate"):
        read_recording(links[0] + encoded(speech, 8000, "OGG", subtype))


@pytest.mark.parametrize(
    ("container", "size_bytes"), [("CAF", slice(-12, -4)), ("W64", slice(-8, None))]
)
@pytest.mark.parametrize("writer", ["FFmpeg", "SoX"])
def test_caf_and_w64_from_a_pipe_are_read_whole(pcm, container, size_bytes, writer):
    data = encoded(pcm, format=container)
    start = data.index(pcm.astype(">i2" if container == "CAF" else "<i2").tobytes())
    header, body = bytearray(data[:start]), data[start : start + pcm.nbytes]
    if writer == "FFmpeg":
        header[size_bytes] = b"\xff" * 8
        piped = header + body
    else:
        header[size_bytes] = bytes(8)
        piped = header + header + body + data[:start]
    assert np.array_equal(read_recording(bytes(piped)).samples, pcm / 32768)


def test_a_long_stream_of_unknown_length_is_read_whole(pcm):
    long = np.tile(pcm, 12)
    piped = with_declared_length(encoded(long, format="FLAC"), 0)
    assert np.array_equal(read_recording(piped).samples, long / 32768)


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        (b"\0\0\0\x1cftypM4A ", "MP4 or M4A"),
        (b"#!AMR-WB", "AMR"),
        (b"\x1a\x45\xdf\xa3", "WebM or Matroska"),
        (b"RIFF\0\0\0\0WAVEfmt \x12\0\0\0\x8f\x02", "G.722 in WAV"),
        (b"OggS" + bytes(24) + b"Speex   ", "Speex"),
    ],
)
def test_without_the_extra_a_format_is_named_and_never_read_as_pcm(pcm, head, kind, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match=rf"is {kind}, and .* the extra `media`"):
        read_recording(head + pcm.tobytes(), raw=RawFormat(RATE))


def test_16_bit_values_in_wider_integers_are_not_taken_for_silence(pcm):
    with pytest.raises(InputError, match="only 16-bit values"):
        recording_from_array(pcm.astype(np.int32), RATE)


def test_a_truncated_flac_is_damaged(pcm):
    flac = encoded(pcm, format="FLAC")
    with pytest.raises(InputError, match="damaged"):
        probe(flac[: len(flac) // 2])


def test_arrays_of_integers_and_either_axis_order_are_understood(pcm):
    for array in (pcm, pcm.astype(np.int32) << 16, np.stack([pcm, pcm]), pcm[:, None] / 32768):
        assert np.array_equal(recording_from_array(array, RATE).samples, pcm / 32768)


def test_an_array_is_copied(speech):
    mine = speech.copy()
    recording = recording_from_array(mine, RATE)
    mine[:] = 0
    assert not recording.silent


@pytest.mark.parametrize("array", [np.zeros((2, 2, 8000)), np.zeros(8000, complex), "text", []])
def test_other_arrays_are_refused(array):
    with pytest.raises(InputError, match=r"^the reference"):
        recording_from_array(array, RATE, name="the reference")
