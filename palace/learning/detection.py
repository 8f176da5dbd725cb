"""Decide whether what the user typed states a lasting rule, and say why."""

from palace.learning import vocabulary
from palace.learning.cues import CUES, DOUBTS, REQUESTS, Cue, Sentence
from palace.learning.typed import sentences_in, typed_text

# Longer messages are mostly specifications, and draw far more false alarms.
_LONG_MESSAGE_WORDS = 100


class PromptReading:
    def __init__(self, text: str, is_long: bool) -> None:
        self.sentence = sentence = Sentence(text)
        self.cues: list[Cue] = []
        self.doubts: list[str] = []
        if sentence.words:
            self.cues = [cue for cue in CUES if cue.holds(sentence)]
        if self.cues:
            self.doubts = [name for name, raised in DOUBTS.items() if raised(sentence)]
        if is_long and len(self.cues) == 1 and not self.cues[0].is_explicit:
            self.doubts.append("is one slight cue in a long message")

    @property
    def is_request(self) -> bool:
        return any(cue in REQUESTS for cue in self.cues) and "is a question" not in self.doubts

    @property
    def is_rule(self) -> bool:
        return self.is_request or (bool(self.cues) and not self.doubts)

    def __str__(self) -> str:
        cues = ", ".join(cue.name for cue in self.cues) or "no cue"
        doubts = f", but {', '.join(self.doubts)}" if self.doubts else ""
        return f"“{self.sentence.text}”: {cues}{doubts}"


class Message:
    def __init__(self, prompt: str) -> None:
        self.typed = typed_text(prompt)
        is_long = len(self.typed.split()) > _LONG_MESSAGE_WORDS
        self.judgements = [PromptReading(text, is_long) for text in sentences_in(self.typed)]
        self.asks_to_remember = any(judged.is_request for judged in self.judgements)
        chosen = self._places_of_the_rule()
        self.rule = " ".join(self.judgements[at].sentence.text for at in chosen) or None

    @property
    def directions(self) -> list[str]:
        """What it says about how to work, be it only for this task."""
        sentences = (judged.sentence for judged in self.judgements if not judged.sentence.text.endswith("?"))
        told = [
            " ".join(clause)
            for sentence in sentences
            for clause in sentence.clauses
            if not vocabulary.DIRECTING.isdisjoint(clause)
        ]
        return [self.rule] if self.rule else told

    def _places_of_the_rule(self) -> list[int]:
        found = [at for at, judged in enumerate(self.judgements) if judged.is_rule]
        if not found or any(judged.sentence.says(vocabulary.TAKEN_BACK) for judged in self.judgements):
            return []
        from palace.standards.likeness import stance

        best = max(found, key=lambda at: len(self.judgements[at].cues))
        beside = [at for at in (best - 1, best + 1) if 0 <= at < len(self.judgements)]
        chosen = [best, *(at for at in beside if at in found)]
        # "Please remember that." states nothing by itself; the rule is beside it.
        said = stance(" ".join(self.judgements[at].sentence.text for at in chosen))
        points_away = not {"that", "this", "it", "those"}.isdisjoint(said.words)
        if not said.topic or (points_away and len(said.topic) < 3):
            chosen += beside
        return sorted(set(chosen))

    def explain(self) -> str:
        return "; ".join(map(str, self.judgements)) or "nothing that the user typed"
