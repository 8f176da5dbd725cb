"""What an agent needs to know in order to write checks."""

import re
from pathlib import Path

from palace.checks import recipes

REQUEST = (
    "Make Palace enforce this project's rules. Call palace_rules and read its guide. Write a check for every rule that "
    "a program can judge, try them with palace_set_checks, narrow any that hits good code, and then apply them. If "
    "there are no rules, ask me to run `palace enforce` first. Finish by telling me what is now checked."
)
WITH_THE_TOOLS = """\
Give each rule that a program can judge a check, with palace_set_checks: first without `apply`, to see errors and
trials; then with `apply`. For a required standard, the user approves the batch. While `next_cursor` is set, pass it
as `cursor` for more rules. Make one call for each `standard` (it is the `path` argument of both tools), one after
another. A refused entry does not hold up the others. If a trial's sample is good code, narrow the check. In a rule,
`reading` is what Palace inferred; `context`, the titles above it and the code below; `paths`, the only files that its
standard covers; `waiting`, a check that awaits the user's yes.

"""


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
