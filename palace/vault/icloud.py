"""iCloud frees space by swapping a file for a hidden placeholder. Such a file is away, and not deleted."""

import os


def placeholder_for(file: str) -> str:
    folder, name = os.path.split(file)
    return os.path.join(folder, f".{name}.icloud")


def is_evicted(file: str) -> bool:
    return not os.path.lexists(file) and os.path.lexists(placeholder_for(file))


def name_behind(name: str) -> str:
    """The name of the file that a placeholder stands for. Any other name is its own."""
    if name.startswith(".") and name.endswith(".icloud"):
        return name.removeprefix(".").removesuffix(".icloud")
    return name
