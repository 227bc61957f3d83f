"""Access tokens."""

from fastapi import APIRouter

from earbench.app.parameters import InPath, TheService
from earbench.db import tokens
from earbench.documents.tokens import NewToken, Token, TokenRequest

router = APIRouter(prefix="/v1/tokens", tags=["tokens"])


@router.post("", status_code=201)
def create_token(request: TokenRequest, service: TheService) -> NewToken:
    """From the first token on, every request for data needs one."""
    with service.database.writing() as session:
        secret = tokens.create_token(session, request.name, request.role)
    return NewToken(name=request.name, role=request.role, token=secret)


@router.get("")
def list_tokens(service: TheService) -> list[Token]:
    with service.database.reading() as session:
        return [Token.model_validate(row) for row in tokens.list_tokens(session)]


@router.delete("/{name}", status_code=204)
def revoke_token(name: InPath, service: TheService) -> None:
    with service.database.writing() as session:
        tokens.revoke_token(session, name)
