"""Uploads and batches."""

from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import Field

from earbench.documents.base import Document, Name, Sha256, Submission, Text
from earbench.documents.studies import StudyLabels
from earbench.scoring.records import Options

MOST_BATCH_ITEMS = 100_000

# Without `fail_fast`, a long list that is wrong throughout costs an error for each element.
T = TypeVar("T")
Many = Annotated[list[T], Field(fail_fast=True)]


class Hashes(Submission):
    sha256: Many[Sha256] = Field(max_length=2 * MOST_BATCH_ITEMS)


class Reclaimed(Document):
    files: int
    bytes: int


class Folder(Submission):
    name: Name = Field(examples=["opus-12"])
    files: Many[Name] = Field(
        max_length=3 * MOST_BATCH_ITEMS,
        description="The path of each file from the folder, with `/` between its parts.",
        examples=[["talker-1.wav", "talker-2.wav"]],
    )


class PairingRequest(Submission):
    references: Folder | None = None
    conditions: Many[Folder] = Field(min_length=1, max_length=1000)


class NamedPair(Document):
    """Each file is given as `FOLDER/PATH`."""

    item: str
    condition: str
    reference: str | None
    degraded: str
    transcript: str | None = Field(description="The text file that says what is spoken.")


class NamedPairs(Document):
    pairs: list[NamedPair]
    rules: list[str] = Field(description="How names that differ were paired.")
    warnings: list[str]


class BatchItem(Submission):
    item: Name = Field(examples=["opus-12/talker-1.wav"])
    reference: Sha256 | None = Field(
        default=None,
        description="The SHA-256 of an uploaded file. All items of a batch have one, or none.",
    )
    degraded: Sha256
    reference_name: Name | None = Field(default=None, description="The file's name in messages.")
    degraded_name: Name | None = None
    condition: Name | None = Field(default=None, examples=["opus-12"])
    tags: dict[Name, Text] = Field(default={}, max_length=100, examples=[{"bitrate": "12"}])
    transcript: Text | None = None


class BatchRequest(StudyLabels):
    items: Many[BatchItem] | None = Field(
        default=None,
        min_length=1,
        max_length=MOST_BATCH_ITEMS,
        description="Leave out to score the items that the study has, with their own options.",
    )
    measures: Many[Name] | None = Field(
        default=None,
        max_length=1000,
        description="Leave out for the default panel.",
        examples=[["lsd", "stoi"]],
    )
    options: Options = Options()


class Replaced(Document):
    """What a submission takes from the study."""

    items: int = Field(description="Stored items that get other audio or options.")
    scores: int = Field(description="Their scores that no longer hold, and are dropped.")
    rated_items: int = Field(description="Those that keep listeners' ratings of their old audio.")

    def describe(self) -> str:
        text = (
            f"This replaces {self.scores:,} stored score{'s' * (self.scores != 1)}, "
            f"as other audio or options come for {self.items:,} of the study's items."
        )
        if self.rated_items:
            text += f" Listeners' ratings of the old audio stay on {self.rated_items:,} of them."
        return text


class Batch(Document):
    id: str
    study: str
    measures: list[str] | None
    created_at: datetime
    state: Literal["running", "finished", "cancelled"]
    total: int
    pending: int
    done: int
    failed: int = Field(
        description="Unreadable pairs, and those where a measure crashed, hung or was unavailable."
    )
    cancelled: int
    replaced: Replaced | None = Field(
        default=None, description="In the answer to a submission that replaces stored pairs."
    )
