"""Names, hashes, pages and problems, which every resource shares."""

import re
from functools import lru_cache
from typing import Annotated, Generic, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

T = TypeVar("T")

LONGEST_NAME = 500
LARGEST_PAGE = 1000


# An archive repeats each measure's name for every item.
@lru_cache(maxsize=1024)
def _check_name(name: str) -> str:
    if name in (".", ".."):
        raise ValueError("a name cannot be '.' or '..', which URLs drop")
    if re.search(r"[\x00-\x1f\x7f]", name):
        raise ValueError("a name cannot hold control characters")
    return name


def _check_text(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character, which PostgreSQL cannot read")
    return text


Text = Annotated[str, StringConstraints(max_length=200_000), AfterValidator(_check_text)]
Name = Annotated[
    str, StringConstraints(min_length=1, max_length=LONGEST_NAME), AfterValidator(_check_name)
]
Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)


class Submission(BaseModel):
    """A request's body. A misspelt field is an error, not a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Page(Document, Generic[T]):
    items: list[T]
    total: int
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")

    @classmethod
    def of(cls, items: list[T], *, offset: int, total: int) -> Self:
        end = offset + len(items)
        return cls(items=items, total=total, next_offset=end if items and end < total else None)


class Problem(Document):
    """An error, as RFC 9457 lays it out."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Entity"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["decoded.wav is empty."])
    code: str = Field(description="Stable, for programs.", examples=["unreadable"])
