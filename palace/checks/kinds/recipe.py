"""`recipe`: a ready-made check, by name. It runs as the checks that it stands for."""

from collections.abc import Sequence

from palace.checks import recipes
from palace.checks.kinds.base import Check, Kind, Names
from palace.checks.kinds.syntax import Languages
from palace.checks.subjects import CannotCheck, Subject


class RecipeCheck(Check, total=False):
    use: str
    language: Languages
    max: int
    names: Names


def _parameters(check: RecipeCheck) -> dict[str, object]:
    return {key: value for key, value in check.items() if key in ("max", "names")}


class RecipeKind(Kind[RecipeCheck, Subject]):
    keys = RecipeCheck
    needs = ("use",)
    looks_at = ""  # That depends on the recipe, so a broken one counts against every subject.

    def expand(self, check: RecipeCheck) -> list[Check]:
        return recipes.named(check["use"]).checks(_parameters(check), check.get("language", []), check)

    def describe(self, check: RecipeCheck) -> str:
        where = f" in {', '.join(check['language'])}" if "language" in check else ""
        return recipes.named(check["use"]).in_words(_parameters(check)) + where

    def verify(self, check: RecipeCheck, default_languages: Sequence[str]) -> None:
        recipe = recipes.named(check["use"])
        if unknown := _parameters(check).keys() - recipe.parameters.keys():
            takes = ", ".join(recipe.parameters) or "none"
            raise CannotCheck(f"the recipe {recipe.name} has no parameter `{min(unknown)}`; it takes {takes}")
        if check.get("max", 0) > recipes.LARGEST_MAX:
            raise CannotCheck(f"`max` is over the limit of {recipes.LARGEST_MAX:,}")
        if not self.expand(check):
            raise CannotCheck(f"the recipe {recipe.name} is for {', '.join(recipe.languages)} only")


KIND = RecipeKind()
