"""The Evidence section, in which a learned note quotes the user."""

import re


def without_evidence(text: str) -> str:
    """The user's quotes stay in their own vault."""

    def unquoted(section: re.Match[str]) -> str:
        rest = re.sub(r"(?m)^[ \t]*>.*\n?", "", section[0])
        return rest if re.search(r"(?m)^[^#\s]", rest) else ""

    return re.sub(r"(?ims)^(#{1,6}) Evidence[ \t]*$.*?(?=^(?!\1#)#+ |\Z)", unquoted, text).rstrip()
