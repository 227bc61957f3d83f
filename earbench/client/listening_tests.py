"""Running a listening test."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from earbench.client.connection import Connection, path_of
from earbench.documents.base import Page
from earbench.documents.listening import Invitation, ListeningTest, Plan

# It loads SciPy.
if TYPE_CHECKING:
    from earbench.listening.results import ListeningStatus

_TESTS = "listening-tests"
# A private service ends with its program, so its links name the one that `earbench serve` runs.
_USUAL_ADDRESS = "http://127.0.0.1:8000"


class ListeningTestCalls(Connection):
    """`settings` are the fields of a test's TOML file, with `study` and `method`."""

    def plan_listening_test(self, name: str, **settings: Any) -> Plan:
        path = path_of(_TESTS, name, "plan")
        return self.fetch(Plan, "POST", path, json=settings, repeatable=True)

    def create_listening_test(self, name: str, **settings: Any) -> Invitation:
        return self._with_address(
            self.fetch(Invitation, "PUT", path_of(_TESTS, name), json=settings)
        )

    def listening_links(self, name: str) -> Invitation:
        path = path_of(_TESTS, name, "links")
        return self._with_address(self.fetch(Invitation, "POST", path, repeatable=True))

    def listening_tests(self, study: str | None = None) -> Iterator[ListeningTest]:
        return self.pages(Page[ListeningTest], path_of(_TESTS), study=study)

    def listening_status(self, name: str) -> "ListeningStatus":
        from earbench.listening.results import ListeningStatus

        return self.fetch(ListeningStatus, "GET", path_of(_TESTS, name))

    def close_listening_test(self, name: str) -> ListeningTest:
        return self.fetch(ListeningTest, "POST", path_of(_TESTS, name, "close"), repeatable=True)

    def withdraw_listener(self, name: str, listener: str) -> None:
        self.request("DELETE", path_of(_TESTS, name, "listeners", listener), repeatable=True)

    def _with_address(self, invitation: Invitation) -> Invitation:
        address = _USUAL_ADDRESS if self.is_local else self._address.rstrip("/")
        links = {name: f"{address}/{getattr(invitation, name)}" for name in ("link", "try_link")}
        return invitation.model_copy(update=links)
