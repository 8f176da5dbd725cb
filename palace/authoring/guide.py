"""What an agent needs to know in order to write checks."""

import re
from pathlib import Path

from palace.checks import recipes

REQUEST = (
    "Make Palace enforce this project's rules. Call palace_rules and read its guide. Write a check for every rule that "
    "a program can judge, try them with palace_set_checks, narrow any that hits good code, and then apply them. If "
    "there are no rules, ask me to run `palace enforce` first. Finish by telling me what is now checked."
)


def _line(recipe: recipes.Recipe) -> str:
    notes = [*recipe.parameters]
    if "$tests" in recipe.data.get("except", ()) and "tests" not in recipe.data["about"]:
        notes.append("not in tests")
    languages = (
        "/".join(recipe.languages).replace("javascript", "js").replace("typescript", "ts").replace("python", "py")
    )
    about = re.sub(r"^forbids (?:an? |the )?", "no ", recipe.in_words({})).removeprefix("requires ")
    return f"{recipe.name}: {about} ({', '.join(filter(None, [languages, *notes]))})".removesuffix(" ()")


def guide() -> str:
    return Path(__file__).with_suffix(".md").read_text(encoding="utf-8") + "\n".join(map(_line, recipes.every()))
