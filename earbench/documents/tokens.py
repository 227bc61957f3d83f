"""Tokens and their roles."""

from datetime import datetime
from enum import StrEnum

from pydantic import Field

from earbench.documents.base import Document, Name, Submission


class Role(StrEnum):
    """Each role may do all that those before it may."""

    READ = "read"
    WRITE = "write"
    ADMIN = "admin"

    def covers(self, needed: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(needed)


class Identity(Document):
    name: str | None = Field(description="Null where the service has no tokens.")
    role: Role


class TokenRequest(Submission):
    name: Name = Field(examples=["nightly-ci"])
    role: Role


class NewToken(Document):
    name: str
    role: Role
    token: str = Field(description="Shown only this once.")


class Token(Document):
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None
