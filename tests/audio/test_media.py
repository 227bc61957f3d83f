"""The formats of phones, browsers and switches, made by the ffmpeg program."""

import io
import random
import socket
import subprocess

import numpy as np
import pytest
import soxr
from scipy.signal import correlate

from earbench.audio.decode import Limits, read_recording
from earbench.audio.formats import Format
from earbench.errors import InputError, LimitError
from tests.audio.helpers import RATE, encoded, noise, noisy
from tests.conditions.helpers import needs_ffmpeg

pytest.importorskip("av", reason="needs the extra `media`")
pytestmark = needs_ffmpeg

ENCODINGS = {
    "aac.m4a": "-movflags faststart",
    "aac.aac": "",
    "opus.webm": "",
    "amr-nb.amr": "-ar 8000 -b:a 12.2k",
    "amr-wb.3gp": "-c:a libvo_amrwbenc -b:a 23.85k -ar 16000",
    "g722.wav": "-c:a g722",
    "g726.wav": "-c:a g726 -ar 8000",
    "mp3.wav": "-c:a libmp3lame -q:a 4",
    "speex.spx": "",
    "alac.m4a": "-c:a alac",
    "opus.caf": "-c:a libopus",
}


def transcode(folder, samples, outputs):
    """One run of ffmpeg writes all of the files."""
    command = ["ffmpeg", "-v", "error", "-i", "-"]
    for name, options in outputs.items():
        command += [*options.split(), str(folder / name)]
    subprocess.run(command, input=encoded(samples), check=True)
    return {name: (folder / name).read_bytes() for name in outputs}


@pytest.fixture(scope="module")
def files(speech, tmp_path_factory):
    return transcode(tmp_path_factory.mktemp("media"), speech, ENCODINGS)


@pytest.mark.parametrize("name", ENCODINGS)
def test_the_speech_is_read_whole_and_at_its_level(files, speech, name):
    recording = read_recording(files[name])
    samples = soxr.resample(recording.samples, recording.rate, RATE)
    assert recording.seconds == pytest.approx(len(speech) / RATE, abs=0.15)
    assert samples.std() == pytest.approx(speech.std(), rel=0.2)
    assert correlate(samples, speech).max() / np.linalg.norm(samples) > 0.6 * np.linalg.norm(speech)


def test_lossless_stereo_keeps_its_samples_and_channels(speech, tmp_path):
    stereo = np.round(np.c_[speech, speech[::-1]] * 32767).astype(np.int16)
    outputs = {"planar.m4a": "-c:a alac", "packed.mka": "-c:a pcm_s24le"}
    for data in transcode(tmp_path, stereo, outputs).values():
        assert np.array_equal(read_recording(data).audio, stereo.T / 32768)


@pytest.mark.parametrize("name", ["aac.m4a", "opus.webm", "amr-wb.3gp"])
def test_a_file_that_holds_less_than_it_promises_is_refused(files, name):
    with pytest.raises(InputError, match=rf"^{name} .*damaged"):
        read_recording(files[name][: len(files[name]) // 2], name=name)


def test_the_limits_hold(files):
    for name in ("aac.m4a", "opus.webm", "g722.wav"):
        with pytest.raises(LimitError, match="limit of 1 s"):
            read_recording(files[name], limits=Limits(max_seconds=1))
        with pytest.raises(LimitError, match="limit is 1,000"):
            read_recording(files[name], limits=Limits(max_bytes=1000))


def test_a_gap_in_the_time_stamps_is_silence_and_counts_towards_the_limit(speech, tmp_path):
    outputs = {
        f"{gap}.mka": f"-c:a pcm_s16le -af asetpts=PTS+gte(T\\,1)*{gap}/TB" for gap in (2, 100_000)
    }
    short, endless = transcode(tmp_path, speech, outputs).values()
    samples = read_recording(short).samples
    assert len(samples) == pytest.approx(len(speech) + 2 * RATE, abs=RATE / 500)
    assert not samples[int(1.5 * RATE) : int(2.5 * RATE)].any()
    with pytest.raises(LimitError):
        read_recording(endless, limits=Limits(max_seconds=60))


def test_amr_pauses_keep_their_time_unless_their_noise_would_be_lost(speech, tmp_path):
    paused = np.r_[speech[:RATE], np.zeros(2 * RATE), speech[:RATE]]
    options = "-ar 8000 -b:a 12.2k -dtx 1"
    recording = read_recording(*transcode(tmp_path, paused, {"quiet.amr": options}).values())
    assert recording.seconds == pytest.approx(4, abs=0.05)
    assert "comfort noise" in recording.warnings[0]
    with pytest.raises(InputError, match="the codec's own decoder"):
        read_recording(*transcode(tmp_path, noisy(paused, 20), {"noisy.amr": options}).values())


def test_a_second_track_is_reported_and_a_video_without_sound_refused(speech, tmp_path):
    outputs = {
        "two.mka": "-map 0 -map 0",
        "mute.mkv": "-filter_complex showwaves=s=16x16[v] -map [v] -c:v ffv1",
    }
    two, mute = transcode(tmp_path, speech[:RATE], outputs).values()
    assert read_recording(two).warnings == ("has 2 audio tracks. The first was scored.",)
    with pytest.raises(InputError, match="no audio track"):
        read_recording(mute)


def test_damage_gives_samples_or_a_clear_error(files):
    chance = random.Random(0)
    for name, data in files.items():
        for _ in range(4):
            damaged = bytearray(data)
            for _ in range(5):
                damaged[chance.randrange(chance.choice([200, len(data)]))] = chance.randrange(256)
            try:
                recording = read_recording(bytes(damaged), name=name, limits=Limits(max_seconds=60))
                assert np.isfinite(recording.audio).all()
            except InputError as error:
                assert name in str(error)


def test_pcm_that_starts_like_aac_is_not_guessed_at():
    data = b"\xff\xf1" + (noise(RATE) * 100).astype(">i2").tobytes()
    with pytest.raises(InputError, match="declare raw_rate"):
        read_recording(data, name="speech.48k")


@pytest.mark.parametrize("demuxer", ["hls", "concat"])
@pytest.mark.parametrize("target", ["file", "address"])
def test_a_playlist_opens_nothing(files, tmp_path, monkeypatch, demuxer, target):
    from earbench.audio.media import open_media

    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.aac").write_bytes(files["aac.aac"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/other.aac"
        entry = "other.aac" if target == "file" else address
        playlist = {
            "hls": f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:9,\n{entry}\n#EXT-X-ENDLIST\n",
            "concat": f"ffconcat version 1.0\nfile {entry}\n",
        }[demuxer].encode()
        with pytest.raises(InputError, match="is a playlist"):
            read_recording(playlist, name="speech.m4a")

        # Even if FFmpeg were told to take it for one.
        kind = Format("a playlist", b"", demuxer)
        with pytest.raises(InputError), open_media(io.BytesIO(playlist), "a", kind) as stream:
            next(stream.blocks())

        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
