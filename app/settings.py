from ipaddress import ip_address
from pathlib import Path

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from indexer.processes.pool import usable_cores

MAX_DEFAULT_WORKERS = 4
WORDS_FOR_OFF = ("", "0", "f", "false", "n", "no", "off", "none", "null", "disable", "disabled")
"""docker-compose.yml has the same list."""


class Settings(BaseSettings):
    """The server's settings. Each is an `LLXR_*` variable, and some are flags too."""

    model_config = SettingsConfigDict(
        env_prefix="LLXR_", enable_decoding=False, env_ignore_empty=True
    )

    db: list[Path] = [Path("llxr.db")]
    repository: list[Path] = []
    pastes: Path | None = None
    paste_megabytes: int = Field(32, ge=1, le=256)
    paste_folder_megabytes: int = Field(1024, ge=1)
    llvm: str | None = None
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    root_path: str = Field("", pattern=r"^[\w./~-]*$")
    cors_origins: list[str] = []
    token: SecretStr | None = None
    allowed_hosts: list[str] = []
    editor_url: str = Field("", pattern=r"^([a-zA-Z][\w+.-]*://.*)?$")
    workers: int = Field(default_factory=lambda: min(usable_cores(), MAX_DEFAULT_WORKERS), ge=1)
    request_log: bool = True
    wait: bool = False
    search_seconds: float = Field(5, gt=0)
    request_seconds: float = Field(15, gt=0)

    @field_validator("db", "repository", "cors_origins", "allowed_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        return [each.strip() for each in value.split(",")] if isinstance(value, str) else value

    @field_validator("pastes", mode="before")
    @classmethod
    def _off_is_no_folder(cls, value: object) -> object:
        return None if str(value).strip().lower() in WORDS_FOR_OFF else value

    @field_validator("root_path")
    @classmethod
    def _with_one_leading_slash(cls, value: str) -> str:
        return f"/{value.strip('/')}".rstrip("/")

    @property
    def seconds_for_request(self) -> float:
        """A search that runs out of time must still be able to give what it has found."""
        return max(self.request_seconds, 2 * self.search_seconds + 5)

    @property
    def is_on_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def is_private(self) -> bool:
        """Whether only this machine reaches it. Allowed hosts or a root path tell of a proxy."""
        return self.is_on_loopback and not self.allowed_hosts and not self.root_path

    @property
    def hosts_in_force(self) -> list[str]:
        """Strict on loopback, where any web page could reach it by rebinding its own name."""
        local = ["localhost", "127.0.0.1", "::1", self.host.lower()]
        if not self.allowed_hosts and not self.is_on_loopback:
            return ["*"]
        return [*local, *(host.lower() for host in self.allowed_hosts)]
