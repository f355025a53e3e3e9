"""The operator's settings. Each is an environment variable, such as `INKOUT_BACKLOG`."""

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from pipeline.errors import UsageError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INKOUT_", env_ignore_empty=True)

    host: str = "127.0.0.1"
    """The address to listen on."""
    host_names: str = "localhost,127.0.0.1,::1"
    """The names by which requests may call the service."""
    token: str | None = Field(default=None, pattern=r"^[!-~]{16,}$")
    """Without it, each start makes a new one."""
    backlog: PositiveInt = 1000
    """Open jobs at which new ones are turned away. Attachments are counted apart."""
    min_free_mb: NonNegativeInt = 64
    """Free space in INKOUT_HOME below which new jobs are turned away."""
    keep_hours: PositiveFloat = 24
    """How long a job is remembered after its end."""
    deadline_hours: PositiveFloat = 24
    """How long a job may stay open while the service runs."""
    settle_s: PositiveFloat = 2
    """How long a dropped file must stay unchanged before it is taken."""
    patience_s: PositiveFloat = 40
    """The same for a dropped file that is empty, cut short or locked, since its writer may only pause."""


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise UsageError(f"INKOUT_{str(problem['loc'][0]).upper()} is not valid. {problem['msg']}.") from None
