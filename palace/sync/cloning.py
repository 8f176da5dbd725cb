"""Clone a vault, and say why git could not reach a remote."""

import os
import re
import shutil
import tempfile

from palace.errors import PalaceError
from palace.git import Git, GitFailed
from palace.redact import redact

NETWORK_SECONDS = 45
_CLONE_SECONDS = 110
# A stalled transfer is given up on long before the deadline that a large one needs.
GIVING_UP_ON_A_STALL = {"GIT_HTTP_LOW_SPEED_LIMIT": "1", "GIT_HTTP_LOW_SPEED_TIME": "20"}


class Unreachable(PalaceError):
    """The remote did not answer, or refused."""


def is_url(place: str) -> bool:
    bare_repository = os.path.isfile(os.path.join(place, "HEAD")) and os.path.isdir(os.path.join(place, "objects"))
    remote = re.match(r"[a-z][\w+.-]*://|[\w.-]+@[\w.-]+:|[\w.-]{2,}::?(?![\\])|-", place)
    return bare_repository or (not os.path.isdir(place) and bool(remote or place.endswith(".git")))


class Refused(PalaceError):
    """The remote answered, and will not take the push."""


def remote_failure(doing: str, error: GitFailed) -> PalaceError:
    said = str(error)
    if re.search(r"(?i)remote rejected|hook declined|protected branch|not allowed to push|error: 403", said):
        reasons = re.findall(r"remote: (.+?)(?= remote:| To \S+ !|$)|\[remote rejected\][^(]*\(([^)]*)\)", said)
        return Refused(
            f"The remote refused to let you {doing}: {'; '.join(map(''.join, reasons)).rstrip('.') or said}."
        )
    if re.search(r"(?i)authenticat|password|username|permission denied|terminal prompts|host key", said):
        step = "Palace never asks for a password: set up an ssh key or a git credential helper, then try again."
    else:
        step = "Check the URL and the network, then try again."
    return Unreachable(f"Cannot {doing}: {said.rstrip('.')}. {step}")


def require_plain(url: str, ref: str) -> None:
    for what, value in (("URL", url), ("ref", ref)):
        if value.startswith("-") or re.match(r"[\w+.-]+::", value) or "\0" in value:
            raise PalaceError(f"The {what} {redact(value)!r} looks like an option or a command. Give a plain {what}.")


def clone(url: str, root: str, ref: str | None) -> None:
    """The folder appears whole or not at all."""
    require_plain(url, ref or "")
    if os.path.lexists(root) and (not os.path.isdir(root) or os.listdir(root)):
        raise PalaceError(f"{root} is not empty. Choose another --path, or add that folder itself.")
    os.makedirs(os.path.dirname(root), exist_ok=True)
    staging = tempfile.mkdtemp(prefix=".palace-clone-", dir=os.path.dirname(root))
    try:
        git = Git(os.getcwd(), _CLONE_SECONDS, variables=GIVING_UP_ON_A_STALL)
        pinned = ["--branch", ref] if ref else []
        git("clone", "--quiet", *pinned, "--", url, os.path.join(staging, "vault"))
        if os.path.isdir(root):
            os.rmdir(root)
        os.rename(os.path.join(staging, "vault"), root)
    except GitFailed as error:
        raise remote_failure(f"clone {redact(url)}", error) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
