"""Find secrets, so that they are never stored, printed or pushed."""

import re

MASK = "[redacted]"
NOT_SECRET = "%%not a secret%%"
_USUAL_PASSWORDS = ("password", "pass", "secret", "postgres", "root", "admin", "guest", "test")

# (words without which the pattern cannot match, pattern). Compiling them all would slow every hook.
_SECRETS = (
    ("private", r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"),
    ("://", r"(?<=://)(?P<secret>[^\s/:@]{0,200}:[^\s/]{1,500}|[\w-]{20,200})(?=@)"),
    ("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat-", r"\b(?:gh[pousr]_|github_pat_|glpat-)[\w-]{16,}"),
    ("sk- sk_ rk_ npm_ hf_ pypi-", r"\b(?:sk-|[sr]k_(?:live|test)_|npm_|hf_|pypi-)(?=[\w-]*\d)[\w-]{16,}"),
    ("akia asia aiza", r"\b(?:(?:AKIA|ASIA)[0-9A-Z]{16}|AIza[\w-]{30,})"),
    ("xox", r"\bxox[abprs]-[\w-]{10,}"),
    ("eyj", r"\beyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,}"),
    ("bearer basic", r"\b(?:[Bb]earer|Basic) +(?P<secret>(?=[\w.~+/=]*[\d=])[\w.~+/=]{12}[\w.~+/=-]*)"),
    ("mysql mariadb", r"\b(?:mysql\w*|mariadb)\b[^\n]{0,200}? -p(?P<secret>[^\s$`]{4,})"),
    ("curl", r"\bcurl\b[^\n]{0,200}? (?:-u|--user) [^\s:]+:(?P<secret>[^\s$`]{4,})"),
)
_KEY_WORDS = "passw pwd secret token key"
_KEY = (
    r"(?i)(?:passw(?:or)?d|pwd|secret|token|(?:api|access|private|secret|signing|encryption)[_ -]?key(?:_base)?)[\"']?"
)
# Refusing to push needs more certainty than masking does.
_SURE_ASSIGNMENT = _KEY + r" ?[:=] ?[\"']?(?P<secret>(?=[\w/+!@#%-]*\d)(?=[\w/+!@#%-]*[a-z])[\w/+!@#%-]{12,})"
_ANY_ASSIGNMENT = _KEY + (
    r"(?: ?= ?|(?:: ?| is )(?=[\"']|\S*\d)| (?=\S*\d)(?=\S{8}))(?P<secret>\"[^\"\n]{3,200}\"|'[^'\n]{3,200}'"
    r"|[^\s\"'`$]{4,})"
)
_SENSITIVE_FILES = (
    *(".env", ".env.*", "*.pem", "*.key", "*.p12", "id_rsa*", "id_ed25519*", ".netrc", ".npmrc", ".pypirc"),
    *("*credentials*", "*secret*", ".ssh/", ".aws/"),
)


def _spans(text: str, assignment: str) -> list[tuple[int, int]]:
    lowered = text.lower()
    return sorted(
        found.span("secret" if "secret" in found.groupdict() else 0)
        for hints, pattern in (*_SECRETS, (_KEY_WORDS, assignment))
        if any(hint in lowered for hint in hints.split())
        for found in re.finditer(pattern, text)
    )


def redact(text: str, *, only_sure: bool = False) -> str:
    kept, position = [], 0
    for start, end in _spans(text, _SURE_ASSIGNMENT if only_sure else _ANY_ASSIGNMENT):
        if only_sure and _is_an_example(text[start:end]):
            continue
        if start >= position:
            kept += [text[position:start], MASK]
        position = max(position, end)
    return "".join(kept) + text[position:]


def excerpt(text: str, length: int = 200) -> str:
    """One short line that is safe to store."""
    line = " ".join(redact(text[: length * 10]).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def both_ends(message: str, length: int = 6000) -> str:
    """A message with its secrets masked, and without its middle if it is long."""
    masked = redact(message if len(message) <= 4 * length else message[: 2 * length] + message[-2 * length :])
    return masked if len(masked) <= length else f"{masked[: length // 2]}\n[…]\n{masked[-length // 2 :]}"


def secret_line(text: str) -> int | None:
    """The line of the first thing that is very likely a secret."""
    lines = text.split("\n")
    numbers = (
        text.count("\n", 0, start)
        for start, end in _spans(text, _SURE_ASSIGNMENT)
        if not _is_an_example(text[start:end])
    )
    return next((number + 1 for number in numbers if NOT_SECRET not in lines[number]), None)


def _is_an_example(secret: str) -> bool:
    user, colon, password = secret.lower().partition(":")
    is_a_placeholder = bool(colon) and (password in (user, *_USUAL_PASSWORDS) or password[:1] in "<${")
    return is_a_placeholder or bool(re.search(r"(?i)example|x{6}|your[_-]|changeme|placeholder", secret))


def is_sensitive(path: str) -> bool:
    from palace.globs import matches

    return matches(path.lower(), _SENSITIVE_FILES)
