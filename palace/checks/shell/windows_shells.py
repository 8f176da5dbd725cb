"""What a line hands to cmd or PowerShell, as the POSIX line that does the same."""

import re
from base64 import b64decode

from palace.checks.shell.powershell import Translation, as_posix
from palace.checks.shell.simple import Unparsable

_CMD_RUNS = re.compile(r"(?i)//?[ck]")  # Git Bash needs the slash twice.
_CMD_SEPARATOR = re.compile(r'"[^"]*"|(?<![&>])(&)(?!&)')
_CMD_BUILT_IN = re.compile(r"(?i)\b(del|erase|rd|rmdir|copy|move|cd)((?: +//?[a-z]\b)+)")
_CMD_VARIABLE = re.compile(r"%(\w+)%")
_POWERSHELL_VALUED = ("-executionpolicy", "-ep", "-ex", "-windowstyle", "-w", "-inputformat", "-outputformat")


def _joined(words: list[str]) -> str:
    return words[0] if len(words) == 1 else " ".join(f'"{word}"' if " " in word else word for word in words)


def _from_cmd(arguments: list[str]) -> str:
    """In PowerShell's words, which are nearly the same."""
    start = next((at + 1 for at, word in enumerate(arguments) if _CMD_RUNS.fullmatch(word)), len(arguments))
    line = _CMD_SEPARATOR.sub(lambda found: ";" if found[1] else found[0], _joined(arguments[start:]))
    line = _CMD_BUILT_IN.sub(lambda found: found[1] + (" -Recurse" if "/s" in found[2].lower() else ""), line)
    line = re.sub(r"(?i)(?<=>) *nul\b", "$null", re.sub(r"(?i)(?:^|(?<=[;&|]))\s*call +", " ", line))
    return _CMD_VARIABLE.sub(r"${\1}", line)


def _from_powershell(arguments: list[str]) -> str:
    """An option may be cut short. A script in a file is not read, as with any shell."""
    words = iter(arguments)
    for word in words:
        option = word.lower()
        if not option.startswith("-"):
            return " ".join([word, *words])
        if option in _POWERSHELL_VALUED:
            next(words, "")
        elif "-command".startswith(option):
            return " ".join(words)
        elif "-file".startswith(option):
            break
        elif "-encodedcommand".startswith(option) or option == "-ec":
            return b64decode(next(words, ""), validate=True).decode("utf-16-le")
    return ""


def handed_over(shell: str, arguments: list[str]) -> Translation:
    try:
        return as_posix(_from_cmd(arguments) if shell == "cmd" else _from_powershell(arguments))
    except (Unparsable, ValueError):
        return Translation("", [f"what {shell} runs"])
