"""Read config.yaml, the variables and a vault's .palace.yaml. The models also generate `schemas/`."""

import os
import re
from difflib import get_close_matches
from typing import Annotated, Any, Literal, TypeVar, cast

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from palace import files, folders, spelling
from palace.config import Config, JoinedVault, ProjectConfig, SettingsConfig, VaultConfig
from palace.errors import PalaceError, Unreadable, one_of
from palace.globs import split_list

CONFIG_VERSION = 1
MAX_YAML_DEPTH = 32
LOG_LEVELS = ("debug", "info", "warn", "warning", "error")
ALIAS = r"^[^\s:/\\,]+$"


class NotConfigured(PalaceError):
    """There is no configuration at all."""


def _word(value: object) -> object:
    if value is False:
        return "off"  # YAML reads a bare `off` as false.
    return value.strip().lower() if isinstance(value, str) else value


Lowercased = BeforeValidator(_word)
TextList = Annotated[
    list[str],
    BeforeValidator(
        lambda value: split_list(value) if isinstance(value, str) else value,
        json_schema_input_type=list[str] | str,
    ),
]
Mode = Annotated[Literal["rw", "ro"], Lowercased]
AgentName = Annotated[Literal["auto", "claude-code", "codex", "gemini", "copilot"], Lowercased]


class Section(BaseModel):
    """Unknown keys are tolerated, and an empty value is the default."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {str(key).lower(): value for key, value in data.items() if value is not None}


class VaultEntry(Section):
    path: str = Field(min_length=1)
    alias: str | None = Field(None, pattern=ALIAS)
    mode: Mode = "rw"
    default: bool = False
    expose: Annotated[Literal["all", "standards"], Lowercased] = "all"
    sync: bool = False
    ref: str = ""
    description: str = ""
    status_note: bool = False
    only_joined: bool = Field(False, description="It binds only in the projects that joined it.")


class NamedVault(Section):
    alias: str = Field(pattern=r"^\w[\w.-]{0,63}$")
    url: str = ""
    ref: str = ""
    path: str = ""


class ProjectFile(Section):
    """A code repository's .palace/project.yaml."""

    vaults: list[NamedVault] = Field([], max_length=20)


class JoinedEntry(NamedVault):
    project: str
    vault: str = Field("", description="Its alias under `vaults`, if another project's vault has this one.")


class CrossVault(Section):
    search: bool = True
    standards_source: TextList = []


class Settings(Section):
    log_level: Annotated[Literal["debug", "info", "warn", "warning", "error"], Lowercased] = "info"
    watch_enabled: bool = True
    gate: Annotated[Literal["strict", "deliver", "off"], Lowercased] = "strict"
    sync_interval: float = Field(300, gt=0, description="Seconds between fetches of synced vaults.")
    auto_export: TextList = Field([], description="Targets to export again when a rule changes.")
    history_days: int = Field(180, gt=0, description="How long the journal keeps history.")
    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    agent: AgentName | Annotated[list[str], Field(min_length=1)] = Field(
        "auto", description="Whom Palace asks: a client, or a command as a list of words."
    )
    agent_model: str = Field("", description="Passed to the client. By default, the client's own choice.")
    agent_seconds: int = Field(180, gt=0, description="How long one answer may take.")
    judge: bool = Field(False, description="Have the agent judge each turn that changed files.")
    judge_seconds: int = Field(90, gt=0, le=300, description="How long that may hold up a turn.")
    daily_tokens: int = Field(1_000_000, ge=0, description="What judging and learning may spend in a day.")


class SharedProject(Section):
    match: str
    contexts: TextList = []


class ProjectEntry(SharedProject):
    vault: str | None = None
    enabled: bool = True
    judge: bool | None = Field(None, description="By default, as `settings.judge`.")
    learn: bool | None = Field(None, description="Have the agent draw lessons daily, in the background.")


class ConfigFile(Section):
    """Palace's config.yaml."""

    version: int = CONFIG_VERSION
    vaults: list[VaultEntry] = []
    cross_vault: CrossVault = Field(default_factory=CrossVault)
    settings: Settings = Field(default_factory=lambda: Settings.model_validate({}))
    projects: list[ProjectEntry] = []
    joined: list[JoinedEntry] = Field(default=[], description="What `palace join` was told yes to.")


class Ignore(Section):
    patterns: TextList = ["templates/", "private/"]
    tags: TextList = []
    marker_file: str = ".palace-ignore"
    frontmatter_key: str = "palace_ignore"

    @model_validator(mode="before")
    @classmethod
    def _refuse_near_misses(cls, data: Any) -> Any:
        for key in map(str, data if isinstance(data, dict) else ()):
            if key.lower() not in cls.model_fields and (near := get_close_matches(key, cls.model_fields, 1, 0.8)):
                raise ValueError(f"`{key}` ignores nothing; write `{near[0]}`")
        return data


class VaultSection(Section):
    mode: Mode = "rw"


class VaultFile(VaultSection):
    """A vault's .palace.yaml."""

    vault: VaultSection = Field(default_factory=VaultSection)
    ignore: Ignore = Field(default_factory=Ignore)
    structure: dict[str, Any] = {}
    projects: list[SharedProject] = []

    @model_validator(mode="before")
    @classmethod
    def _refuse_stray_ignores(cls, data: Any) -> Any:
        for key in map(str, data if isinstance(data, dict) else ()):
            if key.lower() in Ignore.model_fields:
                raise ValueError(f"`{key}` ignores nothing here; indent it under `ignore`")
            if key.lower() != "ignore" and get_close_matches(key.lower(), ["ignore"], 1, 0.8):
                raise ValueError(f"`{key}` ignores nothing; write `ignore`")
        return data


def refuse_hostile_yaml(text: str, *, aliases: bool = False) -> None:
    """Aliases and deep nesting let a few bytes cost minutes, so look before loading."""
    depth = uses = 0
    too_deep = f"it nests deeper than the limit of {MAX_YAML_DEPTH} levels"
    if "[" * (MAX_YAML_DEPTH + 1) in text:
        raise yaml.YAMLError(too_deep)
    for event in yaml.parse(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        uses += isinstance(event, yaml.AliasEvent)
        if depth > MAX_YAML_DEPTH or uses > (16 if aliases else 0):
            reason = too_deep if depth > MAX_YAML_DEPTH else "YAML aliases (*name) are not read; quote the value"
            raise yaml.MarkedYAMLError(problem=reason, problem_mark=event.start_mark)  # type: ignore[arg-type]


def yaml_fault(error: Exception) -> tuple[int, str]:
    """The line, counted from 1, and the cause."""
    mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
    return (mark.line + 1 if mark else 1), str(getattr(error, "problem", None) or error).split("\n")[0]


def explain(error: ValidationError) -> str:
    return "; ".join(
        f"{'.'.join(map(str, fault['loc'])) or 'the top level'}: {fault['msg']}" for fault in error.errors()[:5]
    )


Validated = TypeVar("Validated", bound=BaseModel)


def read_model(path: str, model: type[Validated]) -> Validated:
    try:
        text = files.read_text(path)
        refuse_hostile_yaml(text, aliases=True)
        return model.model_validate(yaml.safe_load(text) or {})
    except Unreadable as error:
        raise PalaceError(f"{path}: {error}.") from error
    except ValidationError as error:
        raise PalaceError(f"{path}: {explain(error)}. Mend that setting.") from error
    except (yaml.YAMLError, ValueError) as error:
        line, cause = yaml_fault(error)
        raise PalaceError(f"{path}:{line}: invalid YAML ({cause}). Mend that line.") from error


def _entries_from_variable(value: str) -> list[VaultEntry]:
    entries = []
    for item in filter(None, map(str.strip, value.split(","))):
        found = re.fullmatch(r"((?:[A-Za-z]:[\\/])?[^:]+):([^\s:/\\]+)(?::(r[wo]))?", item, re.I)
        if not found:
            raise PalaceError(f"PALACE_VAULTS: cannot read {item!r}. Write path:alias, or path:alias:ro.")
        path = os.path.abspath(os.path.expanduser(found[1]))
        entries.append(VaultEntry.model_validate({"path": path, "alias": found[2], "mode": found[3]}))
    return entries


def load_config() -> Config:
    path = folders.config_file()
    if variable := os.environ.get("PALACE_VAULTS", "").strip():
        return resolve(ConfigFile(vaults=_entries_from_variable(variable)), "PALACE_VAULTS")
    if os.path.lexists(path):
        return resolve(read_model(path, ConfigFile), path)
    if os.environ.get("PALACE_CONFIG_PATH"):
        raise PalaceError(f"PALACE_CONFIG_PATH names {path}, which does not exist. Run `palace init`.")
    raise NotConfigured("Palace has no vault yet. Run `palace init`.")


def single_vault(path: str) -> Config:
    settings = cast(SettingsConfig, Settings.model_validate({}).model_dump())
    return Config({"vault": VaultConfig("vault", path, "ro")}, "vault", [], True, settings, [], [])


def resolve(file: ConfigFile, origin: str) -> Config:
    if file.version > CONFIG_VERSION:
        raise PalaceError(f"{origin} has version {file.version}, from a newer Palace. Upgrade Palace.")
    vaults: dict[str, VaultConfig] = {}
    default = ""
    for entry in file.vaults:
        path = spelling.real(os.path.join(os.path.dirname(origin), os.path.expanduser(entry.path)))
        alias = entry.alias or re.sub(r"[\s:,]+", "-", os.path.basename(path).lower())
        if alias in vaults:
            raise PalaceError(f"{origin}: two vaults have the alias {alias!r}. Rename one.")
        vaults[alias] = VaultConfig(alias, path, **entry.model_dump(exclude={"alias", "path", "default"}))
        if entry.default and not default:
            default = alias
    default = (
        os.environ.get("PALACE_DEFAULT_VAULT")
        or default
        or next(iter(sorted(vaults, key=lambda alias: vaults[alias].only_joined)), "")
    )
    sources = file.cross_vault.standards_source
    for named in filter(None, [default, *sources, *(project.vault for project in file.projects)]):
        if named not in vaults:
            raise PalaceError(f"{origin}: {one_of('vault', named, vaults)}")
    projects = [cast(ProjectConfig, project.model_dump()) for project in file.projects]
    settings = cast(SettingsConfig, file.settings.model_dump())
    if level := os.environ.get("PALACE_LOG_LEVEL", "").strip().lower():
        if level not in LOG_LEVELS:
            raise one_of("PALACE_LOG_LEVEL", level, LOG_LEVELS)
        settings["log_level"] = level
    entries = (entry.model_dump() | {"vault": entry.vault or entry.alias} for entry in file.joined)
    joined = [cast(JoinedVault, entry) for entry in entries if entry["vault"] in vaults]
    return Config(vaults, default, sources, file.cross_vault.search, settings, projects, joined)
