"""Tell a lasting rule or a correction from a question, a one-off direction or pasted text.

Each kind of cue has a weight, and a message counts if they add up. Cues are phrases, not patterns:
compiling patterns would cost every prompt its time budget.
"""

import re

from palace.english.rivals import TOOL_NAMES
from palace.english.words import listed, tokens

MAX_PROMPT_CHARACTERS = 4000
_THRESHOLD = 3


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(f" {phrase.strip()} " for phrase in text.replace("\n", "|").split("|") if phrase.strip())


# It is meant to last.
_LASTING = _phrases("""
from now on|from now|going forward|moving forward|in future|in the future ,|for future|any future|all future
every future|from here on|from this point|from today|henceforth|next time ,|next time you|for next time|as a rule
general rule|ground rule
rule of thumb|standing rule|standing instruction|standing preference|hard rule|new rule|permanent rule|team rule
wide rule|our rule|house rule|house style|general principle|our convention|the convention|naming convention
our policy|team policy|our practice|our process|our standard|our style|style guide|make it a habit|your default
anything you write|everything you write|code you write|you write for me|in all my|in my projects|in my repos
non negotiable|no exceptions|without exception|never again|under no circumstances|how many times|i have told you
i have asked before|i told you|as always|as with all|like all|like every|permanently|for good|every task
keep it that way|keep it like that|keep to that|stick to it|remember that|please remember|how i like to work
do not ever|ever do that|all sessions|every session|do that again|we standardised|we standardized
""")
# It is about the whole project.
_EVERYWHERE = _phrases("""
this repo|this project|this codebase|this code base|this repository|this monorepo|this team|our codebase|our repo
the codebase|this system|this app|this service|this crate|project wide|repo wide|everywhere|anywhere|throughout
across the|in general|by default|every time .|every time $|each time|ever|here ,|here .|here $|all our|all of our
in our|our team
""")
_FORBIDDING = _phrases("""
is banned|are banned|is forbidden|are forbidden|not allowed|not permitted|off limits|is prohibited|are prohibited
not accepted|not acceptable|is not ok|must never|must not|should never|are never to|is a no|no more|must always
should always|is mandatory|is required|are required
""")
_TASTE = _phrases("""
i prefer|i hate|i like my|i can not stand|i never want|i do not ever|i always want|i dislike|i expect|i want all
i use|i only|i manage|my preference|i would rather you|i do not want any|i do not like it when|^ prefer|, prefer
please prefer|default to|^ stick to|please stick|you keep|i keep finding|you forgot|do not forget
""")
_WHENEVER = _phrases("""
whenever you|whenever i ask|whenever a|any time you|anytime you|every time you|each time you|when you create
when you add
when you write|when i ask|before you start|for any|for all|for every|in any|on every|in every|with every|on all
""")
_JUST_NOW = _phrases("""
for now|this time|this once|just this|just for|for this one|this one|this ticket|yesterday|today .|today $
for the moment|right now|today only|for today
temporarily|for this ticket|for this task|for this pr|for this script|for this test|this particular|this quick
in that function|in this function|in this file|that file|on this screen|on this page|from now until|until i|until we
until the|not yet|anything yet|at the moment|this session|tonight|this afternoon|one off|throwaway|for the demo
just kidding|only joking|never said|never asked|never told|never mind|i meant|this branch only|here only|only here
for this|in this case|this week|quickly
""")
_SYMPTOM = listed("""
crash crashes crashed fails failing failed hangs hanging returns returning throws throwing broken bug error errors
timeout times freezes jumps shows slow flaky stuck finishes fires firing loads resolves arrives appears null empty
why wrong investigate debug figure seen says said wrote wants asked complains complaining reports translate
""")
_TASK_VERBS = listed("""
add write make create fix set change rename move put replace update remove delete implement build convert show list
find check explain tell give generate sort refactor document draft translate turn enable disable configure look
search count print revert undo try open bump split port read summarise summarize help go
""")
_QUESTION_WORDS = listed("why what how where which who is are does did should would could can will any was were shall")
_WE_VERBS = listed(
    "use prefer require never always only avoid keep put write follow pin name indent ban stick treat run manage"
)
_NOT_ORDERS = listed(
    "mind seen heard been had used on worked works the a an in at null good happens knew thought got around about"
)
_CHOICES = TOOL_NAMES | listed("""
tabs spaces ruff ripgrep pathlib const let var async await rebase merge quotes semicolons camelcase snake_case
kebab typescript eslint biome prettier mypy pyright
""")
_REPORTING = listed(
    "says said wrote writes reads claims translate rephrase reword proofread quote line text sentence label"
)
_PASTED = (
    "$ ",
    "> ",
    "Traceback",
    'File "',
    "at ",
    "ERROR",
    "error:",
    "Error:",
    "hint:",
    "warning:",
    "WARN",
    "fatal:",
    "//",
    "#",
    "npm ERR",
    "Warning:",
    "RuntimeWarning",
    "error TS",
    "{",
    "}",
    "<",
    "[",
)


def own_words(prompt: str) -> str:
    """The message without pasted logs and code. Only its two ends are read: a paste lies between them."""
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        half = MAX_PROMPT_CHARACTERS // 4
        head, tail = prompt[:half].rpartition("\n")[0], prompt[-half:].partition("\n")[2]
        prompt = head.partition("```")[0] + "\n" + tail.rpartition("```")[2]
    lines = "\n".join(prompt.split("```")[::2]).split("\n")
    kept, pasting = [], False
    for line in lines:
        coded = line.startswith(("    ", "\t")) or line.rstrip().endswith(("{", ";", "}")) or line[:4].isdigit()
        if not (pasting or coded or (line.lstrip().startswith(_PASTED) and (len(lines) > 1 or line[0] in "<eEW"))):
            head, colon, _ = line.partition(": ")
            # After "The README says:" or "Translate this:", the words are not the user's own rule.
            kept.append(
                head if colon and not _REPORTING.isdisjoint(tokens(head)) and " i " not in _spaced(head) else line
            )
        introduces = line.rstrip().endswith(":") and not any(cue in _spaced(line) for cue in _LASTING)
        pasting = bool(introduces or (pasting and line.strip()))
    return "\n".join(kept)


def _spaced(sentence: str) -> str:
    # What stands in quotes is reported speech or copy, unless it is a word or two.
    pieces = sentence.replace("“", '"').replace("”", '"').split('"')
    spoken = " ".join(piece if at % 2 == 0 or piece.count(" ") < 2 else "it" for at, piece in enumerate(pieces))
    return f" ^ {' '.join(tokens(spoken))} $ "


def _orders(words: list[str]) -> int:
    """The weight of the sentence's own grammar: is it an order, or a statement of how things are done?"""
    weight = 0
    for before, word, after, later in zip(words, words[1:], [*words[2:], "$"], [*words[3:], "$", "$"], strict=False):
        opens = before in ("^", ",", ";", ":", "(", "please", "so", "and", "but", ".", "!")
        if word in ("always", "never"):
            if (
                opens
                and after not in _NOT_ORDERS
                and not after.endswith(("ed", "ing"))
                and (after[-1] != "s" or after.endswith("ss"))
            ):
                weight = max(weight, 3 if before not in ("and", "but") else 2)
            elif before in ("we", "should", "to", "must") or after in (".", "$", "!"):
                weight = max(weight, 3 if before == "we" or after in (".", "$", "!") else 2)
            elif before in ("are", "is") or (before.endswith("s") and after[-1] != "s"):
                weight = max(
                    weight, 2 + (before != "is" and words[1] not in ("the", "my", "it", "this", "these", "they"))
                )
        elif word in ("stop", "quit") and opens and after.endswith("ing") and after not in ("everything", "anything"):
            weight = max(weight, 3)
        elif (
            word == "we"
            and (after in _WE_VERBS or (after, later) == ("do", "not"))
            and before not in _QUESTION_WORDS | {"do", "where", "if"}
        ):
            weight = max(
                weight,
                2 + (later not in ("have", "need", "the", "it", "to") and "need" not in words and "have" not in words),
            )
        elif (
            word in ("every", "all", "any", "each")
            and opens
            and not {"must", "should", "needs", "need", "has", "have", "are", "go", "goes", "gets"}.isdisjoint(words)
        ):
            weight = max(weight, 2 + (word != "all" or after not in ("the", "of", "tests", "good")))
        elif opens and (
            (word == "no" and after not in (",", ".", "$", "no", "idea", "rush", "need", "worries", "that", "i"))
            or (word, after) == ("do", "not")
        ):
            weight = max(
                weight,
                1 + (word == "no" and "in" in words) + (word == "do" and ("without" in words or "unless" in words)) * 2,
            )
    contrast = "not" in words or "instead" in words or "rather" in words or "never" in words or "only" in words
    if contrast and not _CHOICES.isdisjoint(words) and not ("wait" in words or "yet" in words):
        weight = max(weight, 3 if len(words) <= 11 and words[1] not in _TASK_VERBS else 1)
    return weight


def _weight(sentence: str, complained: bool) -> int:
    text = _spaced(sentence)
    words = text.split()

    def has(phrases: tuple[str, ...]) -> bool:
        return any(phrase in text for phrase in phrases)

    lasting = has(_LASTING)
    polite = words[1:3] in (["can", "you"], ["could", "you"], ["would", "you"]) and (lasting or has(_EVERYWHERE))
    asks = (words[1] in _QUESTION_WORDS - {"any"} and words[2] != "not") or words[1:3] in (
        ["do", "we"],
        ["do", "you"],
        ["do", "i"],
    )
    if (asks or sentence.rstrip().endswith("?")) and not polite and " how many times " not in text:
        return 0
    grammar, wide = _orders(words), has(_EVERYWHERE)
    weight = (
        4 * lasting
        + grammar
        + 3 * has(_FORBIDDING)
        + 2 * has(_TASTE)
        + has(_WHENEVER) * (1 if words[1] in _TASK_VERBS else 2)
    )
    weight += 1 + (words[1] in ("whenever", "any", "every")) if weight and has(_WHENEVER) else 0
    weight += (2 if weight or {"are", "is", "only", "must", "should"} & {*words} else 1) * wide
    weight += bool(weight) * (
        (complained or "again" in words)
        + bool({"must", "should"} & {*words})
        + (" i prefer " in text and " prefer th" not in text)
        + (words[1] == "prefer")
    )
    weight -= 5 * has(_JUST_NOW) + 2 * (words[1] in _TASK_VERBS and not lasting and grammar < 3)
    return weight - 2 * (not _SYMPTOM.isdisjoint(words) and not lasting and grammar < 3)


def stated_rule(prompt: str) -> str | None:
    """The user's own sentences that state a lasting rule, if any do."""
    sentences = list(filter(tokens, re.split(r"(?<=[.!?])\s+|\n+", own_words(prompt))))[:40]
    complained = any(
        " again " in text or text.startswith((" ^ you ", " ^ why ")) for text in map(_spaced, sentences[:2])
    )
    weights = [_weight(sentence, complained and len(sentences) > 1) for sentence in sentences]
    # Two sentences may add up to a rule, and a "just this once" in another may take it back.
    strongest = sum(weight for weight in sorted(weights)[-2:] if weight > 0)
    if strongest - 2 * (min(weights, default=0) < -2) < _THRESHOLD:
        return None
    best = weights.index(max(weights))
    chosen = [at for at, weight in enumerate(weights) if weight > 0 and abs(at - best) <= 1]
    # "Please remember that." states nothing by itself; the rule is beside it.
    from palace.standards.likeness import stance

    if len(stance(" ".join(sentences[at] for at in chosen)).topic) < 2:
        chosen = sorted({*chosen, *(at for at in (best - 1, best + 1) if 0 <= at < len(sentences))})
    return " ".join(sentences[at].strip() for at in chosen)
