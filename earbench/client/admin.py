"""What only an admin may do."""

from pydantic import RootModel

from earbench.client.connection import Connection, path_of
from earbench.documents.batches import Reclaimed
from earbench.documents.tokens import NewToken, Token


class AdminCalls(Connection):
    def create_token(self, name: str, role: str) -> str:
        return self.fetch(NewToken, "POST", "/v1/tokens", json={"name": name, "role": role}).token

    def tokens(self) -> list[Token]:
        return self.fetch(RootModel[list[Token]], "GET", "/v1/tokens").root

    def revoke_token(self, name: str) -> None:
        self.request("DELETE", path_of("tokens", name))

    def reclaim(self, *, idle_hours: float = 24) -> Reclaimed:
        return self.fetch(Reclaimed, "POST", "/v1/admin/reclaim", params={"idle_hours": idle_hours})
