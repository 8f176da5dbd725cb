"""The resolved configuration, as plain data that the hook can load from its cache."""

import os
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

from palace.errors import one_of
from palace.project import Project


class VaultConfig(NamedTuple):
    alias: str
    path: str
    mode: str = "rw"
    expose: str = "all"
    sync: bool = False
    description: str = ""
    ref: str = ""
    status_note: bool = False
    only_joined: bool = False  # It binds only in the projects that joined it.


class SettingsConfig(TypedDict):
    log_level: str
    watch_enabled: bool
    gate: Literal["strict", "deliver", "off"]  # How the hook asks for acknowledgment.
    sync_interval: float
    auto_export: list[str]
    history_days: int
    embedding_model: str
    agent: str | list[str]
    agent_model: str
    agent_seconds: int
    judge: bool
    judge_seconds: int
    daily_tokens: int


class ProjectConfig(TypedDict):
    match: str
    contexts: list[str]
    vault: NotRequired[str | None]
    enabled: NotRequired[bool]
    judge: NotRequired[bool | None]
    learn: NotRequired[bool | None]
    given_by: NotRequired[str]  # The vault whose .palace.yaml has this entry.


class JoinedVault(TypedDict):
    """An entry of a project's own file, as the user said yes to it."""

    project: str
    alias: str
    url: str
    ref: str
    path: str
    vault: str  # Its alias in the config, which differs if another project's vault has the same one.


class Config(NamedTuple):
    vaults: dict[str, VaultConfig]
    default: str
    sources: list[str]
    search_all: bool
    settings: SettingsConfig
    projects: list[ProjectConfig]
    joined: list[JoinedVault]

    def vault(self, alias: str) -> VaultConfig:
        if alias not in self.vaults:
            raise one_of("vault", alias, self.vaults)
        return self.vaults[alias]

    def joined_in(self, project: Project | None) -> list[JoinedVault]:
        return [entry for entry in self.joined if project and entry["project"] in project.names]

    def binding_vaults(self, project_vault: str | None = None, project: Project | None = None) -> list[str]:
        """The vaults whose standards bind, strongest first."""
        joined = [entry["vault"] for entry in self.joined_in(project)]
        rest = [alias for alias, vault in self.vaults.items() if not (self.sources or vault.only_joined)]
        return list(dict.fromkeys(filter(None, [*joined, *self.sources, project_vault, self.default, *rest])))

    def is_a_teams(self, alias: str) -> bool:
        """Whether a vault is shared with others, or is theirs."""
        vault = self.vaults[alias]
        is_joined = any(entry["vault"] == alias for entry in self.joined)
        return vault.sync or vault.mode == "ro" or alias in self.sources or is_joined

    def is_a_projects(self, alias: str, contexts: tuple[str, ...]) -> bool:
        """Whether a standard of this vault, with these `project:` and `client:` values, is for some projects only."""
        return bool(contexts) or self.vaults[alias].only_joined

    @property
    def learns(self) -> bool:
        return os.environ.get("PALACE_LEARN", "").lower() not in ("0", "false", "no", "off")

    @property
    def judges_anywhere(self) -> bool:
        return self.settings["judge"] or any(entry.get("judge") for entry in self.projects)

    def plain(self) -> tuple[Any, ...]:
        return [tuple(vault) for vault in self.vaults.values()], *self[1:]

    @classmethod
    def from_plain(cls, plain: tuple[Any, ...]) -> "Config":
        return cls({row[0]: VaultConfig(*row) for row in plain[0]}, *plain[1:])
