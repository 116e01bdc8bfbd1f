from pathlib import Path

from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """The server's settings. Each is an `LLXR_*` variable, and some are flags too."""

    model_config = SettingsConfigDict(
        env_prefix="LLXR_", enable_decoding=False, env_ignore_empty=True
    )

    db: list[Path] = [Path("llxr.db")]
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    root_path: str = Field("", pattern=r"^[\w./~-]*$")
    cors_origins: list[str] = []
    search_seconds: float = Field(5, gt=0)

    @field_validator("db", "cors_origins", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return [each.strip() for each in value.split(",")] if isinstance(value, str) else value

    @field_validator("root_path")
    @classmethod
    def _with_one_leading_slash(cls, value: str) -> str:
        return f"/{value.strip('/')}".rstrip("/")
