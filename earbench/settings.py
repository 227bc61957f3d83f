"""What an operator can set, through `EARBENCH_*` variables. docs/deploy.md lists each one."""

import os
from pathlib import Path

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from earbench.errors import InputError, explain_faults
from earbench.files import sqlite_url

MEGABYTE = 1_000_000


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="EARBENCH_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: Path.home() / ".earbench")
    database_url: SecretStr | None = None
    storage_url: SecretStr | None = None
    admin_token: SecretStr | None = Field(default=None, min_length=20)

    processes: PositiveInt = Field(default_factory=usable_cores)
    run_batches: bool = True
    measure_timeout_s: PositiveFloat = 120
    worker_timeout_s: PositiveFloat = 15
    client_timeout_s: PositiveFloat = 30
    drain_s: NonNegativeInt = 25

    max_audio_bytes: PositiveInt = 500 * MEGABYTE
    max_audio_seconds: PositiveFloat = 3600
    max_table_bytes: PositiveInt = 200 * MEGABYTE
    max_table_rows: PositiveInt = 2_000_000
    max_json_bytes: PositiveInt = 64 * MEGABYTE
    max_archive_bytes: PositiveInt = 50_000 * MEGABYTE
    max_memory_bytes: PositiveInt | None = None
    max_queued_items: PositiveInt = 500_000
    max_waiting_posts: PositiveInt = 128

    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return sqlite_url(self._home() / "earbench.db")

    def storage(self) -> str:
        if self.storage_url:
            return self.storage_url.get_secret_value()
        return (self._home() / "audio").as_uri()

    def _home(self) -> Path:
        home = self.home.expanduser().resolve()
        # Recordings of people are private.
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return home


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        faults = [{**f, "loc": [f"EARBENCH_{f['loc'][0]}".upper()]} for f in error.errors()]
        raise InputError(explain_faults(faults)) from None
