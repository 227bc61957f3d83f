"""Access tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Sequence

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from earbench.db.database import upsert
from earbench.db.models.base import now
from earbench.db.models.tokens import Token
from earbench.errors import ConflictError, NotFoundError

# The name under which EARBENCH_ADMIN_TOKEN is listed.
SETTINGS_TOKEN = "from-settings"
# Every request runs these.
_IN_USE = select(Token).filter_by(sha256=bindparam("hash"), revoked_at=None)
_ANY = select(Token.sha256).limit(1)


def create_token(session: Session, name: str, role: str) -> str:
    if session.scalar(select(Token).filter_by(name=name, revoked_at=None)):
        raise ConflictError(f"A token named {name!r} is in use. Revoke it, or choose another name.")
    secret = f"eb_{secrets.token_urlsafe(32)}"
    session.add(Token(sha256=_hash(secret), name=name, role=role))
    return secret


def adopt_admin_token(session: Session, secret: str) -> None:
    """Let the operator's token replace the one set before. Once revoked, it stays revoked."""
    row = upsert(session, Token).values(sha256=_hash(secret), name=SETTINGS_TOKEN, role="admin")
    if session.scalar(row.on_conflict_do_nothing().returning(Token.sha256)):
        earlier = update(Token).filter_by(name=SETTINGS_TOKEN, revoked_at=None)
        session.execute(earlier.where(Token.sha256 != _hash(secret)).values(revoked_at=now()))


def revoke_token(session: Session, name: str) -> None:
    revoke = update(Token).filter_by(name=name, revoked_at=None).values(revoked_at=now())
    if not session.scalars(revoke.returning(Token.name)).all():
        raise NotFoundError(f"No token named {name!r} is in use.")


def list_tokens(session: Session) -> Sequence[Token]:
    return session.scalars(select(Token).order_by(Token.created_at)).all()


def find_token(session: Session, secret: str) -> Token | None:
    return session.scalar(_IN_USE, {"hash": _hash(secret)})


def any_token_exists(session: Session) -> bool:
    return session.connection().scalar(_ANY) is not None


def _hash(secret: str) -> str:
    # Tokens are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
