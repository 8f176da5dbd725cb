"""Read rules about branches: which are protected, and how new ones are named."""

import re

from palace.checks.subjects import Block
from palace.inference import formats
from palace.inference.directive import Directive
from palace.inference.idioms import take_idioms
from palace.inference.tokens import Token
from palace.inference.wordings import names


def read_protection(directive: Directive) -> list[Block]:
    subject = directive.subject
    if not directive.bans:
        return list(take_idioms(directive, "branches"))
    doing = subject.take("@working-on")
    listed = subject.take("@trunks")
    branches = [token.text for token in listed.tokens if token.is_named or token.text in names("trunks")]
    if not (doing and branches) or not all(name.partition("/")[0] in names("trunks") for name in branches):
        return []
    protected = [f"{name}*" if name.endswith("/") else name for name in branches]
    return [{"check": "branch", "protect": protected} | ({} if doing.has("(commit|work)") else {"actions": ["push"]})]


def name_pattern(token: Token) -> str | None:
    """For a regex, a prefix or a format. Of a format only the start counts, since its placeholders may be any words."""
    if formats.is_regex(token.text):
        return token.text
    has_space = " " in re.sub(r"<[^<>]*>", "", token.text)
    if has_space or not (formats.is_template(token.text) or token.text.endswith(("/", "-", "_"))):
        return None
    start, slash, _ = token.text.partition("/")
    return "^" + formats.template_pattern(start + slash)


def _named_forms(directive: Directive) -> Block:
    subject = directive.subject
    listed = subject.take("@list").named
    is_prefix = subject.has("prefix") or directive.setting.topic == "branch"
    subject.take_all("@starts-with")
    if not listed and is_prefix and not directive.clause.examples.has("@open-ended"):
        listed = directive.clause.examples.named
    patterns = list(filter(None, map(name_pattern, listed)))
    if directive.bans and listed and not patterns and directive.clause.phrase.has("(name|named|called)"):
        return {"forbid": [f"^{re.escape(token.text)}$" for token in listed]}
    if not listed or len(patterns) != len(listed):
        return {}
    is_cut_short = any(token.text.partition("/")[2] for token in listed)
    if directive.bans:
        return {} if is_cut_short else {"forbid": patterns}
    is_open = any((clause.phrase + clause.examples).has("@and-others") for clause in directive.rule)
    return {} if is_open else {"match": patterns} | ({"partial": True} if is_cut_short else {})


def read_naming(directive: Directive) -> list[Block]:
    subject = directive.subject
    if not subject.take_all("@branch-name") and directive.setting.topic != "branch":
        return []
    demands = list(take_idioms(directive, "names"))
    if not demands:
        demands = list(filter(None, [_named_forms(directive)]))
    return [{"check": "branch", **demand} for demand in demands]
