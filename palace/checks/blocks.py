"""The shape of a `palace-check` block. The models also generate its schema."""

import re
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from palace import languages
from palace.checks import engine, patterns
from palace.checks.code import Code, grammar_for
from palace.checks.kinds import filename
from palace.checks.shell.commands import commands_in, parse_pattern
from palace.checks.shell.effects import git_subjects
from palace.checks.shell.reader import Unparsable
from palace.checks.subjects import Branch, CannotCheck, Check, Commit, File, Finish, VaultNote
from palace.config_file import explain
from palace.errors import PalaceError, one_of
from palace.globs import expand_braces, split_list


def _one_or_more(value: Any) -> Any:
    return [each for each in (value if isinstance(value, list) else [value]) if each is not None]


def _comma_separated(value: Any) -> Any:
    return split_list(value) if isinstance(value, str) else _one_or_more(value)


Texts = Annotated[list[str], BeforeValidator(_one_or_more, json_schema_input_type=list[str] | str)]
Names = Annotated[list[str], BeforeValidator(_comma_separated, json_schema_input_type=list[str] | str)]


class Block(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, defer_build=True)
    needs: ClassVar[str] = ""  # At least one of these keys.
    regexes: ClassVar[str] = ""

    paths: Names = []
    except_: Names = Field([], alias="except")
    fix: str = ""
    bad: Texts = []
    good: Texts = []


class CommandBlock(Block):
    needs = "forbid"
    check: Literal["command"]
    forbid: Texts = []
    allow: Texts = []


class PathBlock(Block):
    needs = "forbid"
    check: Literal["path"]
    forbid: Names = []
    actions: Names = Field([], description="create, modify, delete or stage; the first three by default")


class FilenameBlock(Block):
    needs, regexes = "match forbid case", "match forbid"
    check: Literal["filename"]
    match: Texts = []
    forbid: Texts = []
    case: Names = []


class TextBlock(Block):
    needs = regexes = "forbid require"
    check: Literal["text"]
    forbid: Texts = []
    require: Texts = []


class SyntaxBlock(Block):
    needs, regexes = "forbid calls imports code comments", "code comments"
    check: Literal["syntax"]
    forbid: Texts = []
    calls: Names = []
    imports: Names = []
    code: Texts = []
    comments: Texts = []
    language: Names = []


class CommitBlock(Block):
    needs, regexes = "match forbid format max_subject", "match forbid"
    check: Literal["commit"]
    match: Texts = []
    forbid: Texts = []
    format: Literal["conventional"] | None = None
    max_subject: int | None = Field(None, gt=0)


class BranchBlock(Block):
    needs, regexes = "match forbid protect", "match forbid"
    check: Literal["branch"]
    match: Texts = []
    forbid: Texts = []
    protect: Names = []
    actions: Names = Field([], description="commit or push; both by default")


class NoteBlock(Block):
    needs, regexes = "properties sections tags has require forbid", "require forbid"
    check: Literal["note"]
    properties: Names = []
    sections: Texts = []
    tags: Names = []
    has: Names = []
    require: Texts = []
    forbid: Texts = []


class RanBlock(Block):
    needs = "command"
    check: Literal["ran"]
    command: Texts = []
    when: Names = []
    gate: str = ""


class ChangedBlock(Block):
    needs = "require"
    check: Literal["changed"]
    when: Names = []
    require: Names = []
    gate: str = ""


class NoBlock(Block):
    check: Literal["none"]


BLOCKS = {model.__name__[:-5].lower(): model for model in Block.__subclasses__() if model is not NoBlock}
_ACTIONS = {"path": ["create", "modify", "delete", "stage"], "branch": ["commit", "push"]}


def _letters(word: str) -> str:
    return re.sub(r"[\W_]|case", "", word.lower())


def _chosen(what: str, words: list[str], known: dict[str, str]) -> list[str]:
    for word in words:
        if word.lower() not in known and _letters(word) not in known:
            raise one_of(what, word, sorted(set(known.values())))
    return [known.get(word.lower()) or known[_letters(word)] for word in words]


def read_block(values: dict[str, Any], default_languages: tuple[str, ...] = ()) -> Check | None:
    """The check that a block describes; None keeps its rule for judgement. Raises `PalaceError`."""
    values = {key.lower(): value for key, value in values.items() if value is not None}
    kind = str(values.get("check", "")).lower()
    if not values or kind == "none":
        return None
    if kind not in BLOCKS:
        raise one_of("check", kind, [*BLOCKS, "none"])
    model = BLOCKS[kind]
    keys = [field.alias or name for name, field in model.model_fields.items()]
    for key in values.keys() - keys:
        raise one_of(f"key in a {kind} check:", key, keys)
    try:
        check = model.model_validate(values | {"check": kind}).model_dump(by_alias=True, exclude_defaults=True)
    except ValidationError as error:
        raise PalaceError(f"{explain(error)}. Quote the value.") from error
    if not check.keys() & model.needs.split():
        raise PalaceError(f"A {kind} check needs one of: {model.needs.replace(' ', ', ')}.")
    vocabularies = {
        "case": {_letters(case): case for case in filename.CASES},
        "language": languages.NAMES | {"tsx": "typescript", "jsx": "javascript"},
        "actions": {action: action for action in _ACTIONS.get(kind, ())},
    }
    check |= {key: _chosen(key, check[key], known) for key, known in vocabularies.items() if key in check}
    try:
        _try_patterns(check, model, default_languages)
        _try_examples(check, default_languages)
    except (CannotCheck, Unparsable) as error:
        raise PalaceError(f"{error}. Mend it.") from error
    return check


def _try_patterns(check: Check, model: type[Block], default_languages: tuple[str, ...]) -> None:
    for key in model.regexes.split():
        for pattern in check.get(key, ()):
            if "\b" in pattern:
                raise CannotCheck(r"in double quotes, YAML reads \b as a backspace, not as a word's edge")
            patterns.compiled(pattern)
    kind = check["check"]
    for key in {"command": ("forbid", "allow"), "ran": ("command",)}.get(kind, ()):
        if not all(parse_pattern(pattern).program for pattern in check.get(key, ())):
            raise CannotCheck(f"`{key}` names no program")
    for pattern in check.get("forbid", ()) if kind == "syntax" else ():
        if any(pattern.count(opening) != pattern.count(closing) for opening, closing in ("()", "[]", "{}")):
            raise CannotCheck(f"the brackets in {pattern!r} do not pair up")
        for language in _languages(check, default_languages):
            Code("", grammar_for(language)).matches(pattern)


def _languages(check: Check, default: tuple[str, ...]) -> list[str]:
    named = [languages.language_of(each) for glob in check.get("paths", ()) for each in expand_braces(glob)]
    return check.get("language") or list(filter(None, named)) or list(default)


def _flags(check: Check, example: str, default_languages: tuple[str, ...]) -> bool:
    kind = check["check"]
    subjects: list[Any]
    if kind in engine.GATE_KINDS:
        finish = (
            Finish({}, [(example, 1, "passed")]) if kind == "ran" else Finish(dict.fromkeys(split_list(example), 0), [])
        )
        return bool(engine.kind_of(check).state(check, finish)[0] != "passed")
    if kind == "command":
        subjects = commands_in(example)
    elif kind in ("commit", "branch") and example.startswith("git "):
        derived = git_subjects(commands_in(example), lambda _: None, lambda _: None)
        subjects = [each for each in derived if isinstance(each, Commit if kind == "commit" else Branch)]
    elif kind == "commit":
        subjects = [Commit(example)]
    elif kind == "branch":
        subjects = [Branch(example, action) for action in ("create", *_ACTIONS[kind])]
    elif kind == "note":
        keys, tags = re.findall(r"(?m)^([\w-]+):", example), re.findall(r"(?<!\S)#([\w/-]+)", example)
        subjects = [VaultNote("", keys, tags, re.findall(r"(?m)^#+ +(.*)", example), example)]
    elif kind in engine.CONTENT_KINDS:
        tried = _languages(check, default_languages) or ["python", "typescript", "go", "rust", "java"]
        subjects = [File(languages.globs_of(language)[0], "create", example) for language in tried]
    else:
        subjects = [File(example, action) for action in _ACTIONS["path"]]
        bare_name = kind == "filename" and "/" not in example
        if not bare_name and not engine.covers(check, example):
            return False
    return any(engine.kind_of(check).find(check, subject) for subject in subjects)


def _try_examples(check: Check, default_languages: tuple[str, ...]) -> None:
    for key, fault in (("bad", "is not caught"), ("good", "is caught")):
        for example in check.get(key, ()):
            if _flags(check, example, default_languages) != (key == "bad"):
                raise CannotCheck(f"its {key} example {example!r} {fault}")
