"""Palace as a plugin of Claude Code. Beside a direct install it stands aside, so that each event is answered once."""

import os
import sys

from palace import files
from palace.clients.claude_code import CLIENT
from palace.project import client_folder

VARIABLE = "PALACE_PLUGIN"  # Set for the plugin's server and hooks.


def _has_hooks(project: str | None) -> bool:
    return "palace-hook" in (files.utf8_or_none(CLIENT.files(project).hooks) or "")


def _is_another_hook_on_the_path() -> bool:
    """A project's own hooks run only if so. uv puts the plugin's own folder of programs on the PATH too."""
    import shutil

    others = [folder for folder in os.get_exec_path() if folder != os.path.dirname(sys.executable)]
    return bool(shutil.which("palace-hook", path=os.pathsep.join(others)))


def stands_aside() -> bool:
    if VARIABLE not in os.environ:
        return False
    return _has_hooks(None) or (_has_hooks(client_folder() or os.getcwd()) and _is_another_hook_on_the_path())


def is_enabled(folder: str) -> bool:
    settings = "".join(files.utf8_or_none(path) or "" for path in CLIENT.switch_files(folder))
    return '"palace@palace":true' in "".join(settings.split())
