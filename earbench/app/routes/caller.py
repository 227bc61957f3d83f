"""Who is asking."""

from fastapi import APIRouter, Request

from earbench.app.parameters import Caller
from earbench.documents.tokens import Identity

router = APIRouter(prefix="/v1/caller", tags=["tokens"])


@router.get("")
async def get_caller(request: Request, name: Caller) -> Identity:
    """The name and role of this request's token."""
    return Identity(name=name, role=request.state.role)
