"""Turn each `overrides` link into the key of the standard that yields."""

from palace.errors import Problem
from palace.standards.model import Standard
from palace.vault.folder import Vault
from palace.vault.markup import parse_link


def target_of(standard: Standard, link: str, vaults: dict[str, Vault]) -> str:
    target = parse_link(link).target
    alias, colon, rest = target.partition(":")
    alias, target = (alias, parse_link(rest).target) if colon else (standard.vault, target)
    path = vaults[alias].resolve(target, standard.path) if alias in vaults else None
    return f"{alias}:{path}"


def resolve_overrides(standards: list[Standard], vaults: dict[str, Vault]) -> tuple[list[Standard], list[Problem]]:
    by_key = {standard.key: standard for standard in standards}
    replaced: dict[str, list[str]] = {}
    problems = []

    def leads_to(start: str, goal: str) -> bool:
        reached = [start]
        for key in reached:
            reached += [target for target in replaced.get(key, ()) if target not in reached]
        return goal in reached

    for standard in standards:
        for link in standard.overrides if standard.active else ():
            target = by_key.get(target_of(standard, link, vaults))
            if not target:
                fault = "is not a standard. Write [[Note]], or alias:Folder/Note for another vault"
            elif target.vault != standard.vault and target.required and not target.overridable:
                fault = "is required by another vault and is not `overridable`, so it still binds"
            elif leads_to(target.key, standard.key):
                fault = "overrides this one in turn, a cycle. Remove one of the two"
            else:
                replaced.setdefault(standard.key, []).append(target.key)
                continue
            problems.append(Problem(standard.vault, standard.path, None, f"`overrides`: {link} {fault}."))
    resolved = [standard._replace(overrides=tuple(replaced.get(standard.key, ()))) for standard in standards]
    return resolved, problems
