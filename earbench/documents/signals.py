"""What an item looks and sounds like. Times are in seconds, by default on the reference's clock."""

from typing import Literal

from pydantic import ConfigDict, Field

from earbench.documents.base import Document, Submission

LONGEST_EXCERPT_S = 60
MOST_COLUMNS = 2000

Clock = Literal["reference", "degraded"]


class Window(Submission):
    model_config = ConfigDict(allow_inf_nan=False)

    start_s: float = Field(default=0, ge=-(10**6), le=10**6)
    end_s: float | None = Field(
        default=None, ge=-(10**6), le=10**6, description="Default: the end."
    )
    channel: int | None = Field(default=None, ge=0, description="Default: the first one scored.")
    play: int = Field(default=0, ge=0, description="Which occurrence of the reference, from 0.")


class SignalWindow(Window):
    clock: Clock = Field(
        default="reference",
        description="`degraded` gives all of that file as it was recorded, with the reference "
        "moved to wherever it was found in it.",
    )
    pad: bool = Field(default=False, description="Give silence beyond either end of the item.")


class AudioQuery(SignalWindow):
    stereo: bool = Field(default=False, description="Channels 0 and 1, in place of `channel`.")


class SpectrogramQuery(SignalWindow):
    columns: int = Field(default=1000, ge=1, le=MOST_COLUMNS, description="At most this many.")


class Spectrograms(Document):
    """The window in `columns` equal steps, and 0 Hz to half of `rate` in `rows` equal bands.

    A spectrogram is base64url of one byte a cell, column by column from the lowest band up.
    A byte b is `floor_db + b * step_db`, where a full-scale sine is about 0 dB.
    """

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    seconds: float = Field(description="The length of the whole item.")
    rate: int
    start_s: float
    end_s: float
    columns: int
    rows: int
    floor_db: float
    step_db: float
    reference: bytes
    degraded: bytes
    distance_db: list[float] = Field(
        description="For each column, the mean of the frame distances behind `lsd`. "
        "Empty if the pair has none."
    )
    peak_distance_db: list[float] = Field(description="For each column, its worst frame.")


class Phone(Document):
    name: str
    start_s: float
    end_s: float


class PhoneStep(Document):
    kind: Literal["hit", "deletion", "substitution", "insertion"]
    said: Phone | None = Field(description="As recognised in the reference.")
    heard: Phone | None = Field(description="As recognised in the degraded file.")

    def overlaps(self, start_s: float, end_s: float) -> bool:
        phones = filter(None, (self.said, self.heard))
        return any(phone.start_s < end_s and phone.end_s > start_s for phone in phones)


class Phones(Document):
    """The part of the alignment behind `phone_accuracy` that lies in a window."""

    steps: list[PhoneStep]
    reason: str | None = Field(default=None, description="Why the pair has no alignment.")
