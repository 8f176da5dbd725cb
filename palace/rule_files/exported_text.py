"""A standard's text, for a reader who has no vault."""

import os

from palace.rule_files.targets import Target, is_too_long_to_be_always_on
from palace.standards.model import Standard
from palace.vault.folder import Vault
from palace.vault.markup import Link, find_links, strip_comments


def is_summed_up_for(target: Target, standard: Standard) -> bool:
    """Where a tool has no way to load a rule on request."""
    return is_too_long_to_be_always_on(standard) and not (target.on_request or target.is_uploaded or target.settings)


def summed_up(standard: Standard) -> str:
    whole = f"The whole text is the note `{standard.path}` in the standards vault, which palace_read opens."
    return "\n\n".join(filter(None, [standard.summary, whole, standard.outline]))


def _in_words(link: Link, written: str, source: Standard, vault: Vault) -> str:
    label = written.strip("![]").replace("\\|", "|").partition("|")[2] or os.path.basename(link.target) or link.anchor
    if not (link.target and (path := vault.resolve(link.target, source.path))):
        return label
    section = f", under “{link.anchor}”" if link.anchor and not link.anchor.startswith("^") else ""
    return f"{label} (the note `{path}` in the standards vault{section})"


def with_links_resolved(text: str, source: Standard, vault: Vault) -> str:
    for link in reversed(find_links(strip_comments(text).prose) if "[[" in text else []):
        if not link.is_markdown:
            text = text[: link.start] + _in_words(link, text[link.start : link.end], source, vault) + text[link.end :]
    return text
