"""The rules that the judge is asked about. They are chosen by scope alone."""

from collections.abc import Collection
from typing import NamedTuple

from palace.decision.waivers import Waivers
from palace.standards.in_place.privacy import private_rule_ids
from palace.standards.judgement import is_left_to_judgement
from palace.standards.model import Rule, Standard
from palace.standards.scope import Scope


class AskedRule(NamedTuple):
    standard: Standard
    rule: Rule

    @property
    def is_required(self) -> bool:
        return self.standard.required and not self.rule.soft


class RulesToJudge:
    def __init__(self, scope: Scope, waivers: Waivers) -> None:
        self._scope = scope
        self._waivers = waivers
        self._private: dict[str, set[str]] = {}

    def holds_for(self, asked: AskedRule, path: str) -> bool:
        return self._scope.covers(asked.standard, path) and not self._waivers.is_muted_for(asked.rule.id, [path])

    def about(self, paths: Collection[str]) -> list[AskedRule]:
        """Those for any file come first, since they are the same from turn to turn. Equal rules come once."""
        standards = [standard for standard in self._scope.standards if standard.binding != "optional"]
        standards.sort(key=lambda standard: bool(standard.paths or standard.languages))
        asked: dict[tuple[object, ...], AskedRule] = {}
        for standard in standards:
            covered = [path for path in paths if self._scope.covers(standard, path)]
            for rule in self._judged_in(standard) if covered else ():
                if not self._waivers.is_muted_for(rule.id, covered):
                    asked.setdefault((rule.id, standard.paths, standard.languages), AskedRule(standard, rule))
        return list(asked.values())

    def _judged_in(self, standard: Standard) -> list[Rule]:
        if standard.key not in self._private:
            self._private[standard.key] = private_rule_ids(standard) if standard.root else set()
        private = self._private[standard.key]
        here = (self._scope.root, self._scope.languages())
        return [rule for rule in standard.rules if rule.id not in private and is_left_to_judgement(rule, *here)]
