"""The forms of one word, made the same.

Porter's stemmer, which search uses, goes too far for rules: it would make `access` of `accessibility`.
"""

from functools import lru_cache

from palace.english.words import STOP_WORDS, tokens

# In each step, the first ending that fits gives way to the text beside it.
_INFLECTIONS = {"ies": "y", "ied": "y", "sses": "ss", "ss": "ss", "ing": "", "ed": "", "s": ""}
_ADVERBS = {"ly": ""}
_DERIVATIONS = {"ation": "", "at": "", "ate": "", "ion": "", "ment": ""}
_SILENT = {"e": ""}


def _cut(word: str, endings: dict[str, str], shortest_root: int) -> str:
    for ending, replacement in endings.items():
        if word.endswith(ending) and len(word) - len(ending) + len(replacement) >= shortest_root:
            return word.removesuffix(ending) + replacement
    return word


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    if word.isdigit():
        return word
    word = _cut(_cut(word, _INFLECTIONS, 3), _ADVERBS, 3)
    if len(word) > 5:
        word = word.replace("iz", "is").replace("our", "or")  # American and British spellings.
    root = _cut(word, _DERIVATIONS, 4)
    if root == word:
        root = _cut(word, _SILENT, 3)
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


def keywords(text: str) -> set[str]:
    words = tokens(text.replace("_", " "))
    return {stem(word) for word in words if word[0].isalnum() and word not in STOP_WORDS}
