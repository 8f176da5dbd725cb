"""What a line hands to cmd or PowerShell, as the POSIX line that does the same."""

import re
from base64 import b64decode
from contextlib import suppress

from palace.checks.shell.powershell import Translation, as_posix
from palace.checks.shell.simple import UNKNOWN, Unparsable

_CMD_RUNS = re.compile(r"(?i)//?[ck]")  # Git Bash needs the slash twice.
_CMD_PART = re.compile(r'(?:"[^"]*"|>&|[^&|])+|&&|\|\||[&|]')
_CMD_OPENING = re.compile(r'(?i)^(?:\s*(?:@|call\s|if\s+(?:not\s+)?(?:exist|defined|errorlevel)\s+(?:"[^"]*"|\S+)))+')
_CMD_BUILT_IN = re.compile(r"(?i)\s*(del|erase|rd|rmdir|copy|move|cd)(?=[\s/])(.*)")
_CMD_SWITCH = re.compile(r"(?i)(?:^|\s)(?://?-?[a-z])+(?=\s|$)")
_POWERSHELL_FLAGS = "-noprofile -nologo -noninteractive -noexit -sta -mta -login -version -help -?".split()
_POWERSHELL_VALUED = "-executionpolicy -ep -windowstyle -inputformat -if -outputformat -of -settingsfile".split()


def _joined(words: list[str]) -> str:
    return words[0] if len(words) == 1 else " ".join(f'"{word}"' if " " in word else word for word in words)


def _cmd_statement(statement: str) -> str:
    """What may run is taken to run. cmd's own commands lose their switches, of which only /s matters."""
    statement = _CMD_OPENING.sub("", statement)
    if built_in := _CMD_BUILT_IN.match(statement):
        name, rest = built_in.groups()
        is_recursive = "/s" in "".join(_CMD_SWITCH.findall(rest)).lower()
        statement = f"{name} {'-Recurse ' if is_recursive else ''}{_CMD_SWITCH.sub('', rest)}"
    if re.match(r"(?i)\s*(?:if|for)\s", statement):
        raise Unparsable("it has a condition or a loop")
    return re.sub(r"%(\w+)%", r"${\1}", re.sub(r"(?i)(?<=>) *nul\b", "$null", statement))


def _from_cmd(arguments: list[str]) -> str:
    """In PowerShell's words, which are nearly the same."""
    start = next((at + 1 for at, word in enumerate(arguments) if _CMD_RUNS.fullmatch(word)), len(arguments))
    parts = _CMD_PART.findall(_joined(arguments[start:]))
    return " ".join(";" if part == "&" else _cmd_statement(part) for part in parts)


def _from_powershell(arguments: list[str]) -> str:
    """An option may be cut short. A script in a file is not read, as with any shell."""
    words = iter(arguments)
    opening = ""
    for word in words:
        option = word.lower().replace("--", "-")
        if not option.startswith("-"):
            return opening + " ".join([word, *words])
        if "-command".startswith(option):
            return opening + " ".join(words)
        if "-file".startswith(option):
            return ""
        if "-encodedcommand".startswith(option) or option == "-ec":
            return opening + b64decode(next(words, ""), validate=True).decode("utf-16-le")
        if any(name.startswith(option) for name in _POWERSHELL_VALUED):
            next(words, "")
        elif "-workingdirectory".startswith(option) or option == "-wd":
            opening = f"cd '{next(words, '.')}'; "
        elif not any(name.startswith(option) for name in _POWERSHELL_FLAGS):
            raise Unparsable("it has an unknown option")
    return ""


def handed_over(shell: str, arguments: list[str], stdin: str | None) -> Translation:
    with suppress(Unparsable, ValueError):
        line = _from_cmd(arguments) if shell == "cmd" else _from_powershell(arguments)
        if line in ("", "-") and stdin and shell != "cmd":
            line = stdin
        if line != "-" and not line.startswith(UNKNOWN):
            return as_posix(line)
    return Translation("", [f"what {shell} runs"])
