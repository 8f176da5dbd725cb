"""Plain English, cheaply: tokens and stop words. The prompt hook uses it, so it compiles little."""

import re


def listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOKEN = re.compile(r"\w[\w'+#]*|[,;:!?()]|\.(?!\w)")
_SPELLED_OUT = {
    **dict.fromkeys(("don't", "dont"), "do not"),
    **dict.fromkeys(("doesn't", "doesnt"), "does not"),
    **dict.fromkeys(("didn't", "didnt"), "did not"),
    **dict.fromkeys(("can't", "cant", "cannot"), "can not"),
    **dict.fromkeys(("won't", "wont"), "will not"),
    **dict.fromkeys(("isn't", "isnt"), "is not"),
    **dict.fromkeys(("aren't", "arent"), "are not"),
    **dict.fromkeys(("it's", "its"), "it is"),
    **dict.fromkeys(("that's", "thats"), "that is"),
    **dict.fromkeys(("pls", "plz"), "please"),
    "u": "you",
    "thru": "through",
}
_CLITICS = {"re": "are", "ve": "have", "m": "am", "ll": "will", "d": "would", "s": ""}
STOP_WORDS = listed("""
a about after again all also always am an and any anything anywhere are as at be been before being both but by can
could did do does done each either else ever every everything everywhere for from get gets go goes going got had
has have he here how i if in instead into is it just keep let like make may me might more much must my need needs
never new no nor not now of off on one ones only onto or other our ours out over own per please rather really same
shall she should so some something stop such sure than that the their them then there these they thing things this
those through throughout to too up us use used uses using very via want wants was way we were what when whenever
where which while who why will with within without would you your yours
""")


def tokens(text: str) -> list[str]:
    """Lower-case words and punctuation, with contractions spelled out."""
    found = []
    for token in _TOKEN.findall(text.lower().replace("’", "'")):
        token = token.rstrip("'")
        word, apostrophe, clitic = token.partition("'")
        if token in _SPELLED_OUT:
            found += _SPELLED_OUT[token].split()
        elif apostrophe and clitic == "t":
            found += [*word[:-1].split(), "not"]
        else:
            found += [word, *_CLITICS.get(clitic, clitic).split()]
    return found
