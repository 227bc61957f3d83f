import pytest
from sqlalchemy import delete

from earbench.db.database import Database
from earbench.db.migrate import migrate
from earbench.db.models.studies import StudyRow
from tests.gate.helpers import Studies
from tests.servers import fresh_store


@pytest.fixture(scope="session")
def gate_database(backend, tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    url = fresh_store(backend, folder).get("EARBENCH_DATABASE_URL")
    database = Database(url or f"sqlite:///{folder}/earbench.db")
    migrate(database)
    yield database
    database.close()


@pytest.fixture
def studies(gate_database):
    """An empty database, with no service around it."""
    yield Studies(gate_database)
    with gate_database.writing() as session:
        session.execute(delete(StudyRow))
