import pytest


@pytest.fixture
def import_text(client, tmp_path):
    def import_(study, text, **options):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return client.import_table(study, tmp_path / "table.csv", **options)

    return import_
