"""`palace recipes`."""

from palace.checks import recipes as catalogue
from palace.cli.output import Json, show_json, table


def recipes(as_json: Json = False) -> None:
    """List the ready-made checks. A block uses one with `check: recipe` and `use: NAME`.

    Example: palace recipes --json
    """
    if as_json:
        show_json({"recipes": list(map(_as_json, catalogue.every()))})
    else:
        table(["Name", "Parameters", "Languages", "What it does"], map(_cells, catalogue.every()))


def _cells(recipe: catalogue.Recipe) -> list[str]:
    return [recipe.name, ", ".join(recipe.parameters), ", ".join(recipe.languages), recipe.in_words({})]


def _as_json(recipe: catalogue.Recipe) -> dict[str, object]:
    return {
        "name": recipe.name,
        "about": recipe.in_words({}),
        "parameters": recipe.parameters,
        "languages": recipe.languages,
        "fix": recipe.in_words({}, "fix"),
        "bad": recipe.data["bad"],
        "good": recipe.data["good"],
    }
