"""Read rules about what code holds: recipes by their wordings, and bans on calls, imports and constructs."""

import re

from palace.checks import recipes
from palace.checks.subjects import Block
from palace.inference import things
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.limits import Reach
from palace.inference.tokens import Token
from palace.inference.wordings import names, table


def _ban_on(token: Token, directive: Directive) -> Block | None:
    subject = directive.subject
    if subject.has("@importing") and not token.text.endswith(")") and " " not in token.text:
        return things.as_import(token)
    if token.text.endswith("()") and any(other.text.startswith(token.text[:-1]) for other in directive.advice):
        return things.as_literal_code(token)  # "Not `now()`; write `now(UTC)`."
    check = things.as_code(token, called=subject.has("@calling") and token.style == "ticks")
    is_a_mere_name = check is not None and token.text.isidentifier() and "code" in check
    if is_a_mere_name and directive.needs_consent:
        return None
    if check and is_a_mere_name and directive.is_contrast:
        # "`a`, not `bName`" may only illustrate a way of naming, and says nothing of a member of that name.
        is_illustration = any(clause.phrase.has("(@open-ended|name)") for clause in directive.rule)
        is_an_order = directive.earlier[-1].phrase.has("^ [always|must] use") if directive.earlier else False
        return None if is_illustration or not is_an_order else check | {"code": [rf"(?<!\.){check['code'][0]}"]}
    return check


def _is_banned_everywhere(token: Token) -> bool:
    """Whether it is something that a project bans throughout, if at all."""
    known = table("names")
    usual = {*names("debug output"), *names("calls"), *names("macros"), *known["methods"], *known["libraries"]}
    return token.text.strip(".()!") in usual or bool(things.as_comment(token))


def _named_bans(directive: Directive) -> list[Block]:
    subject = directive.subject
    if subject.take("@passed-to") and not any("=" in token.text for token in subject.named):
        return []
    if subject.has("@importing"):
        subject.take("@import-from")
    listed = subject.take("@list").named
    are_programs = any(things.as_command(token) and token.text not in names("calls") for token in listed)
    # What goes before a ban mostly says where it holds.
    needs_its_context = directive.earlier_words and not all(map(_is_banned_everywhere, listed))
    if needs_its_context or (are_programs and not subject.has("import")):
        subject.tokens += listed
        return []
    checks = [check for token in listed if (check := _ban_on(token, directive))]
    subject.tokens += [] if checks else listed
    return checks


def _languages_of_tools(directive: Directive) -> list[str]:
    """A rule beside a formatter's name is about the files that it formats."""
    words = set(re.findall(r"\w+", directive.whole_text.lower()))
    return [language for tool, meant in table("names")["tools"].items() if tool in words for language in meant.split()]


def _in_scope(check: Block, directive: Directive) -> Block | None:
    said, setting = directive.scope, directive.setting
    places = said.places or ([] if said.exceptions else list(setting.places))
    scope = Reach(said.languages or list(setting.languages) or _languages_of_tools(directive), places, said.exceptions)
    own = check.get("language") or (recipes.named(check["use"]).languages if "use" in check else [])
    if not scope.languages or "paths" in check:
        return scope.on(check, check.get("paths"))
    shared = [language for language in dict.fromkeys(scope.languages) if language in own or not own]
    return scope.on(check | {"language": shared}) if shared else None


def read(directive: Directive) -> list[Block]:
    checks = list(take_idioms(directive, "code"))
    if directive.bans:
        checks += _named_bans(directive)
    if checks and directive.setting.narrowed_by and not directive.scope.places:
        directive.subject.tokens.append(Token("", directive.setting.narrowed_by))
    return [scoped for check in checks if (scoped := _in_scope(check, directive))]
