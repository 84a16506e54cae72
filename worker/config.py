"""The operator's settings, from the environment."""

import re
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import (
    Field,
    SecretStr,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from classifier.issue_json import first_problem
from worker.repro.grants import Grant, RunnerName

DATABASE_FILE = "knownfix.db"
MIN_SECRET_CHARACTERS = 16
_GRANTS = TypeAdapter(dict[RunnerName, Grant])
_SCHEMES = {"database_url": ("postgresql", "postgres", "sqlite"), "redis_url": ("redis", "rediss")}


class ConfigError(RuntimeError):
    """Says which setting is missing or wrong."""


def _has_clear_host(url: str) -> bool:
    """Where a parser takes part of the password for the host or port, its error would show that part."""
    from sqlalchemy import make_url  # slow to import

    try:
        address = urlsplit(url) if url.startswith("redis") else make_url(url)
        _ = address.port
    except ValueError:
        return False
    return "@" not in (getattr(address, "host", None) or "")


class Config(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KNOWNFIX_", frozen=True, hide_input_in_errors=True)

    home: Path = Path("~/.local/share/knownfix")
    admin_token: SecretStr | None = None
    secret_key: SecretStr | None = None
    embedder: str | None = None
    allowed_accounts: Annotated[frozenset[str], NoDecode] = frozenset()
    slack_webhook_url: SecretStr | None = None
    repro_runners: Annotated[dict[RunnerName, Grant], NoDecode] = {}
    repro_daily_quota: int = Field(100, ge=0)
    repro_queue_limit: int = Field(20, ge=1)
    repro_wait_seconds: int = Field(1800, ge=1)
    repro_lost_seconds: int = Field(60, ge=1)

    database_url: SecretStr | None = Field(None, validation_alias="DATABASE_URL")
    redis_url: SecretStr | None = Field(None, validation_alias="REDIS_URL")
    port: int = Field(8000, ge=1, le=65535, validation_alias="PORT")
    web_processes: int = Field(2, ge=1, validation_alias="WEB_CONCURRENCY")
    github_app_id: str | None = Field(None, validation_alias="GITHUB_APP_ID")
    github_private_key: SecretStr | None = Field(None, validation_alias="GITHUB_PRIVATE_KEY")
    github_webhook_secret: SecretStr | None = Field(None, validation_alias="GITHUB_WEBHOOK_SECRET")
    github_api_url: str = Field(
        "https://api.github.com", pattern="^https?://", validation_alias="GITHUB_API_URL"
    )

    @model_validator(mode="before")
    @classmethod
    def _trim(cls, given: dict[str, object]) -> dict[str, object]:
        """A value that comes from a file often brings its line end along."""
        trimmed = {name: value.strip() if isinstance(value, str) else value for name, value in given.items()}
        return {name: value for name, value in trimmed.items() if value != ""}

    @field_validator("allowed_accounts", mode="before")
    @classmethod
    def _split_accounts(cls, value: object) -> object:
        accounts = value.lower().replace(",", " ").split() if isinstance(value, str) else value
        if isinstance(value, str) and not accounts:
            raise ValueError("it names no account; leave it unset to serve all")
        return accounts

    @field_validator("repro_runners", mode="before")
    @classmethod
    def _read_runners(cls, value: object) -> object:
        try:
            return _GRANTS.validate_json(value) if isinstance(value, str) else value
        except ValidationError as error:
            raise ValueError(first_problem(error)) from error

    @field_validator("admin_token", "secret_key")
    @classmethod
    def _check_length(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and len(secret) < MIN_SECRET_CHARACTERS:
            raise ValueError(f"it needs at least {MIN_SECRET_CHARACTERS} characters")
        return secret

    @field_validator("database_url", "redis_url")
    @classmethod
    def _check_scheme(cls, url: SecretStr | None, field: ValidationInfo) -> SecretStr | None:
        schemes = _SCHEMES[field.field_name or ""]
        if url and not re.match(rf"(?:{'|'.join(schemes)})(?:\+\w+)?://", url.get_secret_value()):
            raise ValueError(f"expected a URL that starts with {schemes[0]}://")
        if url and not _has_clear_host(url.get_secret_value()):
            raise ValueError(
                "percent-encode special characters in the password, and give the port as a number"
            )
        return url

    @property
    def github_web_url(self) -> str:
        """api.github.com serves github.com; an Enterprise Server has its API under /api/v3."""
        return self.github_api_url.rstrip("/").removesuffix("/api/v3").replace("://api.", "://", 1)

    def home_folder(self) -> Path:
        folder = self.home.expanduser()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def database_address(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{self.home_folder() / DATABASE_FILE}"
