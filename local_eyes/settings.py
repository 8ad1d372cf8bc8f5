"""Settings: flags, then the environment, then `.env`. No other module reads the environment for a setting."""

import os
import re
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, SecretStr, ValidationError

from local_eyes.errors import LocalEyesError

BackendName = Literal["auto", "none", "ollama", "gemini", "openai", "openrouter", "anthropic"]

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parent if (PACKAGE.parent / "pyproject.toml").is_file() else None
# A wheel carries the checkout's `demo` and `cache` folders inside the package.
SHIPPED = CHECKOUT or PACKAGE / "shipped"
# Unset, each of these allows more than its user meant to.
_GUARDS = ("ROOT", "TOKEN", "TOOLS", "BACKEND")
# One wrong letter in four.
_MISSPELT_SIMILARITY = 0.75


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


def _resolved(path: Path) -> Path:
    try:
        return path.expanduser().resolve()
    except (OSError, RuntimeError) as error:
        raise ValueError(f"it cannot be made an absolute path ({error})") from None


Folder = Annotated[Path, AfterValidator(_resolved)]


def _user_cache() -> Path:
    return platformdirs.user_cache_path("local-eyes", appauthor=False)


def _variable(field: str) -> str:
    """Other services' variables keep their usual names; ours share a prefix."""
    foreign = field.startswith(("ollama_", "gemini_", "openai_", "openrouter_", "anthropic_", "searxng_"))
    return field.upper() if foreign else f"LOCAL_EYES_{field.upper()}"


class Settings(BaseModel):
    """Every setting. The descriptions are the manual: the settings page is generated from them."""

    model_config = ConfigDict(frozen=True, alias_generator=_variable, validate_by_name=True, defer_build=True)

    backend: Annotated[BackendName, BeforeValidator(str.lower)] = Field(
        "auto", description="`auto`, `none`, `ollama`, `gemini`, `openai`, `openrouter` or `anthropic`."
    )
    cache: bool = Field(False, description="Also keep results on disk, and replay the recorded demo answers.")
    cache_dir: Folder = Field(
        default_factory=lambda: _user_cache() / "results", description="Where results are kept on disk."
    )
    model_dir: Folder = Field(
        default_factory=lambda: _user_cache() / "models",
        description="Where speech models and compiled networks are kept.",
    )
    state_dir: Folder = Field(
        default_factory=lambda: _user_cache() / "state",
        description="Where passed sight tests and the working model's name are remembered.",
    )
    output_dir: Folder | None = Field(
        None,
        description="Where tools write files. Unset: `local-eyes-output` in `LOCAL_EYES_ROOT` if that is set, "
        "else `output` in the user's cache folder.",
    )
    max_side: int = Field(1600, ge=64, description="Longest side of a picture sent to a model. OCR is not bound by it.")
    root: Folder | None = Field(None, description="Local paths must resolve inside this folder.")
    allow_private_urls: bool = Field(False, description="Media URLs may name private and loopback addresses.")
    allow_screen: bool = Field(False, description="MCP callers may capture the screen.")
    sight_test: bool = Field(True, description="0 trusts a local model without proof that it sees.")
    allow_backends: Annotated[tuple[BackendName, ...], BeforeValidator(_split)] = Field(
        (), description="Backends that an MCP call may choose with a `backend` argument, comma-separated."
    )
    tools: Annotated[tuple[str, ...], BeforeValidator(_split)] = Field(
        (), description="The tools listed over MCP, comma-separated. Unset: all."
    )
    max_chars: int | None = Field(
        None,
        ge=0,
        description="A longer result is paged. 0: no cap. Unset: 20000 over MCP (7500 for Cline), no cap elsewhere.",
    )
    deadline: float | None = Field(
        None, ge=0, description="Seconds until the finished part is returned. 0: none. Unset: 50 over MCP, else none."
    )
    model_timeout: float = Field(
        300, gt=0, description="Seconds that a model server may stay silent before the call fails."
    )
    token: SecretStr | None = Field(None, description="Bearer token for `--http`; required beyond loopback.")

    ollama_host: str = Field("127.0.0.1:11434", description="The Ollama server.")
    ollama_model: str | None = Field(
        None, description="Unset: a loaded vision model, else `gemma4:e4b`, else another installed one."
    )
    gemini_api_key: SecretStr | None = Field(None, description="Key for the `gemini` backend.")
    gemini_model: str = Field("gemma-4-31b-it", description="Model for the `gemini` backend.")
    gemini_base_url: str | None = Field(None, description="Another address for the Gemini API.")
    openai_api_key: SecretStr | None = Field(None, description="Key for the `openai` backend; local servers need none.")
    openai_base_url: str | None = Field(None, description="Address of LM Studio, vLLM or llama.cpp, ending in `/v1`.")
    openai_model: str | None = Field(None, description="Unset: the model that a local server offers.")
    openrouter_api_key: SecretStr | None = Field(None, description="Key for the `openrouter` backend.")
    openrouter_model: str | None = Field(None, description="Model for the `openrouter` backend.")
    openrouter_base_url: str | None = Field(None, description="Another address for the OpenRouter API.")
    anthropic_api_key: SecretStr | None = Field(None, description="Key for the `anthropic` backend.")
    anthropic_model: str | None = Field(None, description="Model for the `anthropic` backend.")
    anthropic_base_url: str | None = Field(None, description="Another address for the Anthropic API.")
    searxng_base_url: str | None = Field(None, description="A SearXNG server; lists `search_media` and `fetch_media`.")

    @property
    def output_folder(self) -> Path:
        return self.output_dir or (self.root / "local-eyes-output" if self.root else _user_cache() / "output")

    @property
    def compiled_folder(self) -> Path:
        return self.model_dir / "compiled"

    def secrets(self) -> list[str]:
        return [value.get_secret_value() for _, value in self if isinstance(value, SecretStr)]


_VARIABLES = frozenset(map(_variable, Settings.model_fields))


def config_file() -> Path:
    return platformdirs.user_config_path("local-eyes", appauthor=False) / ".env"


def load_settings(env_file: Path | None = None, **flags: Any) -> Settings:
    """Never reads the working folder: a server starts inside strangers' repositories, whose `.env` must not count."""
    if env_file and not env_file.is_file():
        raise LocalEyesError("bad_setting", f"The settings file {env_file} does not exist.", "Correct --env-file.")
    files = [config_file(), CHECKOUT and CHECKOUT / ".env", env_file]
    # A broken link is an error, not an absent file. A folder of this name is someone's virtual environment.
    layers = [_read(file) for file in files if file and os.path.lexists(file) and not file.is_dir()]
    layers.append({name.upper(): value for name, value in os.environ.items() if name.upper().startswith("LOCAL")})
    layers += [dict(os.environ), {_variable(name): value for name, value in flags.items()}]
    values = {name: value for layer in layers for name, value in layer.items() if value not in (None, "")}
    _refuse_misspelt_guards(values)
    try:
        return Settings.model_validate(values, by_name=False)
    except ValidationError as error:
        name, reason = error.errors()[0]["loc"][0], error.errors()[0]["msg"]
        raise LocalEyesError("bad_setting", f"{name} is not valid: {reason}.", f"Correct or unset {name}.") from None


def _read(file: Path) -> dict[str, Any]:
    from local_eyes.env_file import read_env_file

    values = read_env_file(file, _VARIABLES)
    # A relative folder lies beside the file that names it, not in whichever repository we were started in.
    folders = {name: value for name, value in values.items() if value and name.endswith(("_DIR", "_ROOT"))}
    return values | {name: file.parent / expanduser(value) for name, value in folders.items()}  # noqa: PTH111


def _refuse_misspelt_guards(values: dict[str, Any]) -> None:
    """Other unknown names pass: Kubernetes, for one, sets LOCAL_EYES_PORT for a service of this name."""
    for name in values.keys() - _VARIABLES:
        if ours := re.fullmatch(r"LOCAL[-_.]?EYES[-_.]*(.+)", name):
            from difflib import get_close_matches

            first_word = re.split(r"[-_.]", ours[1])[0]
            for guard in get_close_matches(first_word, _GUARDS, cutoff=_MISSPELT_SIMILARITY):
                if (meant := f"LOCAL_EYES_{guard}") not in values:
                    raise LocalEyesError(
                        "bad_setting", f"{name} is not a setting, and {meant} is unset.", f"Rename it to {meant}."
                    )
