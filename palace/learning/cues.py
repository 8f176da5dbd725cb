"""The signs that a sentence states a lasting rule, and the signs that it does not."""

from collections.abc import Callable
from typing import Literal

from palace.english.words import listed, tokens
from palace.learning import vocabulary as known
from palace.learning.vocabulary import Phrases

_BREAKS = listed(", ; : ( ) . ! ?")
_FILLERS = listed("please so and but also ok okay oh btw hey yeah yes again")
_DIRECTIVE = listed("not never no only must should always use are is")
_PLAIN_CHOICE_WORDS = 14


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        # What stands in quotes is reported speech or copy, unless it is a word or two.
        pieces = text.replace("“", '"').replace("”", '"').replace(" - ", ", ").replace("—", ", ").split('"')
        spoken = " ".join(piece if at % 2 == 0 or piece.count(" ") < 2 else "it" for at, piece in enumerate(pieces))
        self.clauses: list[list[str]] = [[]]
        for word in tokens(spoken):
            if word in _BREAKS:
                self.clauses.append([])
            elif self.clauses[-1] or word not in _FILLERS:
                self.clauses[-1].append(word)
        self.clauses = [clause for clause in self.clauses if clause]
        self.words = [word for clause in self.clauses for word in clause]
        self._spaced = "".join(f" ^ {' '.join(clause)} $" for clause in self.clauses) + " "

    def says(self, phrases: Phrases) -> bool:
        return any(phrase in self._spaced for phrase in phrases)

    def has(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.words)

    def opens(self, *words: str) -> bool:
        return any(tuple(clause[: len(words)]) == words for clause in self.clauses)

    def after(self, *words: str) -> list[str]:
        """The word that follows each clause's opening with these, also after "and", "please" or "from now on"."""
        found = []
        for lead in ("^", "and", "please", "now on", "forward"):
            rests = self._spaced.split(f" {lead} {' '.join(words)} ")[1:]
            found += [rest.partition(" ")[0] for rest in rests]
        return found


def _is_verb(word: str) -> bool:
    inflected = word.endswith(("ed", "ing", "ally")) or (word.endswith("s") and not word.endswith("ss"))
    return word not in known.NOT_VERBS and not inflected


def _asks_to_store(sentence: Sentence) -> bool:
    return sentence.says(known.RULE_FILES) and sentence.has(known.STORING) and sentence.says(known.A_RULE)


def _says_that_it_lasts(sentence: Sentence) -> bool:
    """ "From now on" also dates a change of the product, so an order must go with it."""
    marks = [phrase.split() for phrase in known.FROM_NOW_ON if sentence.says((phrase,))]
    openers = [clause[0] for clause in sentence.clauses]
    openers += [word for mark in marks for word in sentence.after(*mark)]
    orders = not known.ORDER_VERBS.isdisjoint(openers) or sentence.says(known.ADDRESSES)
    return bool(marks) and (orders or sentence.has(known.WORK)) and not sentence.has(known.HEDGES)


def _orders_always(sentence: Sentence) -> bool:
    following = [*sentence.after("always"), *sentence.after("never"), *sentence.after("to", "always")]
    closes = sentence.clauses[-1:] in ([["always"]], [["never"]], [["ever"]])
    return closes or any(map(_is_verb, following))


def _orders_a_stop(sentence: Sentence) -> bool:
    following = [*sentence.after("stop"), *sentence.after("quit"), *sentence.after("can", "you", "stop")]
    return any(word.endswith("ing") and not word.endswith("thing") for word in following)


def _tells_our_way(sentence: Sentence) -> bool:
    following = [*sentence.after("we"), *sentence.after("we", "do", "not"), *sentence.after("note", "that", "we")]
    return not known.WAYS_OF_WORKING.isdisjoint(following) and not sentence.text.startswith("(")


def _chooses_a_tool(sentence: Sentence) -> bool:
    contrasts = sentence.has(listed("not never only over")) or sentence.says(
        (" instead of ", " rather than ", " ^ no ")
    )
    short = len(sentence.words) <= _PLAIN_CHOICE_WORDS and sentence.words[0] not in known.TASK_VERBS
    return contrasts and short and sentence.has(known.CHOICES) and not sentence.has(known.SYMPTOMS)


def _complains_again(sentence: Sentence) -> bool:
    did_it_again = any(clause[0] == "you" and clause[-1] == "again" for clause in sentence.clauses)
    return did_it_again or sentence.says(known.TOLD_BEFORE)


def _speaks_of_a_kind(sentence: Sentence) -> bool:
    """As in "commit messages must…" and "every branch needs…", and unlike "the message must…"."""
    clause = sentence.clauses[0]
    is_about_all = clause[0] in ("all", "every", "any", "each", "new")
    subject = clause[1:5] if is_about_all else [word for word in clause[:2] if word.endswith("s")]
    is_obliged = any(phrase in f" {' '.join(clause[:7])} " for phrase in known.OBLIGED)
    is_definite = clause[0] in known.TASK_VERBS or not {"the", "my", "our", "these", "those"}.isdisjoint(clause[:3])
    return is_obliged and not is_definite and not known.WORK.isdisjoint(subject)


def _holds_everywhere(sentence: Sentence) -> bool:
    directs = sentence.has(_DIRECTIVE) and sentence.words[0] not in {
        "the",
        "there",
        "it",
        "i",
        "can",
        *known.TASK_VERBS,
    }
    return directs and sentence.says(known.WHOLE_PROJECT)


def _bans_a_kind(sentence: Sentence) -> bool:
    """As in "no emojis in commits"."""
    return any(
        clause[0] == "no" and clause[2:4].count("in") == 1 and clause[-1] in known.WORK and "the" not in clause
        for clause in sentence.clauses
    )


# What else must hold of the sentence: that it is not mainly about the product, and perhaps that it is about the work.
Needs = Literal["nothing", "no product", "work"]


class Cue:
    def __init__(self, name: str, found: Callable[[Sentence], bool], needs: Needs) -> None:
        self.name, self._found, self._needs = name, found, needs

    def holds(self, sentence: Sentence) -> bool:
        if not self._found(sentence):
            return False
        if self._needs == "nothing":
            return True
        for_the_product = len(known.PRODUCT.intersection(sentence.words)) > len(known.WORK.intersection(sentence.words))
        about_work = sentence.has(known.WORK) and not sentence.has(known.SYMPTOMS)
        return not for_the_product and (about_work or self._needs == "no product")

    @property
    def is_explicit(self) -> bool:
        return self._needs == "nothing"


def _saying(phrases: Phrases) -> Callable[[Sentence], bool]:
    return lambda sentence: sentence.says(phrases)


REQUESTS = (
    Cue("asks for it in a rule file", _asks_to_store, "nothing"),
    Cue("asks to remember it", _saying(known.REMEMBER), "nothing"),
)
CUES = (
    *REQUESTS,
    Cue("calls it a rule", _saying(known.DECLARED), "nothing"),
    Cue("wants to be asked first", _saying(known.ASK_FIRST), "no product"),
    Cue("says that it lasts", _says_that_it_lasts, "no product"),
    Cue("orders always or never", _orders_always, "no product"),
    Cue("orders a stop", _orders_a_stop, "no product"),
    Cue("bans it", _saying(known.BANNED), "no product"),
    Cue("has said it before", _complains_again, "no product"),
    Cue("speaks of each time", _saying(known.WHENEVER), "no product"),
    Cue("chooses between tools", _chooses_a_tool, "no product"),
    Cue("tells what the team always or never does", _saying(known.NOT_OUR_WAY), "no product"),
    Cue("tells how the team works", _tells_our_way, "work"),
    Cue("states a taste", _saying(known.TASTE), "work"),
    Cue("speaks of a whole kind", _speaks_of_a_kind, "work"),
    Cue("bans a whole kind", _bans_a_kind, "work"),
    Cue("speaks of the whole project", _holds_everywhere, "work"),
)


def _is_a_question(sentence: Sentence) -> bool:
    words = sentence.words
    polite = words[:1] in (["can"], ["could"], ["would"]) and words[1:2] in (["you"], ["we"])
    reproach = (
        sentence.says((" how many times ", *known.TOLD_BEFORE))
        or words[-1] in ("ok", "okay")
        or (words[-1] == "right" and sentence.says(known.BANNED))
    )
    muses = words[:2] == ["i", "wonder"]
    inverted = words[0] in known.QUESTION_WORDS or (words[0] == "do" and words[1:2] in (["we"], ["you"], ["i"]))
    return (inverted or sentence.text.endswith("?")) and not (polite or reproach or muses)


def _wishes_a_behaviour(sentence: Sentence) -> bool:
    """As in "it should always…" and "make sure the list never…"."""
    things = ("it", "they", "the", "there", "that", "this")
    wished = any(
        clause[0] in things and not {"should", "must"}.isdisjoint(clause[:7]) and known.WORK.isdisjoint(clause[:4])
        for clause in sentence.clauses
    )
    return wished or sentence.says((" make sure the ", " make it so ", " so that it ", " by default "))


DOUBTS: dict[str, Callable[[Sentence], bool]] = {
    "is a question": _is_a_question,
    "is for this task only": _saying(known.JUST_NOW),
    "wishes a behaviour of the product": _wishes_a_behaviour,
}
