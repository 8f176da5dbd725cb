"""Search, and find a note by its name or by what links to it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, NamedTuple, TypedDict

from palace import files
from palace.errors import PalaceError
from palace.search.index import Damaged, Index, label
from palace.search.meaning import Meaning
from palace.search.passages import Passage, SectionTerms, sections_with_terms
from palace.search.ranking import Ranking, notes_labelled
from palace.search.terms import snippet, telling_terms, terms
from palace.standards import check_notes
from palace.standards.access import Access
from palace.standards.scope import Scope
from palace.standards.status import status_of, successor_of
from palace.vault.folder import Vault
from palace.vault.markup import parse_link
from palace.vault.note import Note

MAX_RESULTS = 200
_MOST_OF_ONE_NOTE = 3


class Query(NamedTuple):
    text: str = ""
    vault: str | None = None
    tags: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    kind: str | None = None
    binding: str | None = None
    limit: int = 10


class Hit(TypedDict):
    path: str
    vault: str
    title: str
    section: str  # For palace_read; empty for the whole note.
    status: str
    superseded_by: str
    snippet: str
    score: float


class Finder:
    def __init__(self, index: Index, meaning: Meaning | None, access: Access, scope: Scope | None) -> None:
        self.index, self.meaning, self.access, self.scope = index, meaning, access, scope

    @cached_property
    def rule_files(self) -> dict[str, Note]:
        """The project's enforced rule files, each as the note that it would be under its key."""
        standards = self.scope.checkout.standards if self.scope and self.scope.checkout else []
        return {standard.key: check_notes.with_the_files_text(standard) for standard in standards if standard.root}

    def _rule_files_with(self, query: Query) -> list[str]:
        """The index holds only their checks, so those that have every word of the query are added."""
        wanted = set(telling_terms(query.text))
        if not wanted or query.tags or query.domain or query.kind or query.binding not in (None, "required"):
            return []
        keys = (key for key in self.rule_files if query.vault in (None, key.partition(":")[0]))
        return [key for key in keys if wanted <= set(terms(self.rule_files[key].body))]

    def _allowed(self, ranking: Ranking, query: Query) -> set[str] | None:
        """The keys of the notes that pass the filters; None for all."""
        config = self.access.rulebook.config
        unnamed = None if config.search_all else config.default
        vault = config.vault(query.vault).alias if query.vault else unnamed
        filters: list[tuple[str, list[str | None]]] = [
            ("vault", [vault]),
            ("domain", list(query.domain)),
            ("kind", [query.kind]),
            ("binding", [query.binding]),
        ]
        filters += [("tag", [tag.lstrip("#")]) for tag in query.tags]
        passing = [ranking.notes_labelled(name, list(filter(None, values))) for name, values in filters if any(values)]
        return set.intersection(*passing) if passing else None

    def _open(self, key: str, not_utf8: set[str]) -> Note | None:
        """The index says which notes are UTF-8. Finding that out again would be a third of a search."""
        decode = files.decode if key in not_utf8 else files.decode_utf8
        return self.rule_files.get(key) or self.access.peek(key, self.scope, decode)

    def _hits(self, searcher: Any, query: Query) -> Iterator[Hit]:
        """Each section once, and only a few of one note."""
        ranking = Ranking(self.index, searcher, query.text)
        allowed = self._allowed(ranking, query)
        open_note = cache(partial(self._open, not_utf8=ranking.notes_labelled("encoding", ["other"])))
        shown: dict[str, set[str]] = defaultdict(set)
        for document, score in ranking.in_order(self.meaning) if query.text.strip() else ranking.by_path():
            key = ranking.stored.keys[document]
            is_wanted = (allowed is None or key in allowed) and len(shown[key]) < _MOST_OF_ONE_NOTE
            if not (is_wanted and (note := open_note(key))):
                continue
            stored = searcher.stored_fields(document)
            section, start, end = stored.get("passage") or ("", 0, len(note.lines))
            passages = [Passage(section, [], start, end)]
            if key in self.rule_files:
                passages = _best_sections(note, sections_with_terms(note), ranking.weights)
            elif "sections" in stored:
                passages = _best_sections(note, stored["sections"], ranking.weights)
            elif shown[key] and not _adds_to_the_title(note, passages[0], ranking.weights):
                continue
            for passage in (passage for passage in passages if passage.section not in shown[key]):
                shown[key].add(passage.section)
                yield _hit(key, note, passage, query.text, score)

    def search(self, query: Query) -> list[Hit]:
        if not 1 <= query.limit <= MAX_RESULTS:
            raise PalaceError(f"`limit` must be from 1 to {MAX_RESULTS}. Narrow the search with filters instead.")
        if query.vault:
            self.access.rulebook.config.vault(query.vault)
        with self.index.reading() as searcher:
            indexed = list(islice(self._hits(searcher, query), query.limit)) if searcher else []
        best_score = indexed[0]["score"] if indexed else 1
        weights = dict.fromkeys(telling_terms(query.text), 1.0)
        matching = {key: self.rule_files[key] for key in self._rule_files_with(query)}
        in_place = {
            key: _hit(key, note, _best_sections(note, sections_with_terms(note), weights)[0], query.text, best_score)
            for key, note in matching.items()
        }
        others = [hit for hit in indexed if f"{hit['vault']}:{hit['path']}" not in in_place]
        return [*in_place.values(), *others][: query.limit]

    def _with_label(self, name: str, value: str) -> list[str]:
        try:
            with self.index.reading() as searcher:
                return sorted(notes_labelled(self.index, searcher, name, [value])) if searcher else []
        except Damaged:
            return []

    def locate(self, name: str, alias: str | None) -> tuple[Vault, Note, str]:
        """The note for a path, a title or a wikilink, and the part that the link names."""
        access, config = self.access, self.access.rulebook.config
        prefix, colon, rest = name.partition(":")
        if colon and not alias and prefix in config.vaults:
            alias, name = prefix, rest
        aliases = [config.vault(alias).alias] if alias else list(dict.fromkeys([config.default, *config.vaults]))
        link = parse_link(name)
        readings = [(name, ""), (link.target, link.anchor)]
        for key, rule_file in self.rule_files.items():
            owner = key.partition(":")[0]
            own_names = map(
                label, (rule_file.path, rule_file.path.removesuffix(".md"), rule_file.name, rule_file.title)
            )
            if owner in aliases and {label(name), label(link.target)}.intersection(own_names):
                return access.vaults[owner], rule_file, link.anchor
        for vault in (access.vaults[alias] for alias in aliases if alias):
            for target, anchor in readings:
                path = vault.resolve(vault.inside(target)) or vault.through_link(vault.inside(target))
                if path and (note := access.open(vault, path, self.scope)):
                    return vault, note, anchor
        for target, anchor in readings:
            titled = [key for key, standard in access.standards.items() if label(standard.title) == label(target)]
            for key in titled + self._with_label("name", target):
                if key.partition(":")[0] in aliases and (note := access.peek(key, self.scope)):
                    return access.vaults[key.partition(":")[0]], note, anchor
        raise PalaceError(
            f"No note {name!r} can be read in {', '.join(aliases)}: it is missing, ignored, not exposed, or "
            "another project's. Look for it with palace_search."
        )

    def backlinks(self, vault: Vault, note: Note) -> list[str]:
        keys = [key for key in self._with_label("link", note.name) if key.startswith(f"{vault.alias}:")]
        sources = filter(None, (self.access.peek(key, self.scope) for key in keys[:MAX_RESULTS]))
        return [
            source.path
            for source in sources
            if source.path != note.path
            and any(vault.resolve(link.target, source.path) == note.path for link in source.links)
        ]


def _adds_to_the_title(note: Note, passage: Passage, weights: dict[str, float]) -> bool:
    """Every passage of a note counts as having its title's words."""
    return not weights.keys().isdisjoint(terms(passage.text_in(note)))


def _best_sections(note: Note, listed: list[SectionTerms], weights: dict[str, float]) -> list[Passage]:
    """Of a note that was ranked whole: its decision, and the section with most of what the title lacks."""
    wanted = weights.keys() - set(terms(note.title))
    sections = [Passage(*fields) for fields, _ in listed]
    worth = [sum(weights[term] for term in held.split() if term in wanted) for _, held in listed]
    decision = [at for at, section in enumerate(sections) if section.is_the_decision and weights][:1]
    best = max([*decision, *range(len(sections))], key=worth.__getitem__)
    others = [best] if best and worth[best] and best not in decision else []
    return [sections[at] for at in others + decision] or [Passage("", [], 0, len(note.lines))]


def _hit(key: str, note: Note, passage: Passage, query: str, score: float) -> Hit:
    status = status_of(note)
    return Hit(
        path=note.path,
        vault=key.partition(":")[0],
        title=note.title,
        section=passage.section,
        status=status or ("active" if note.get("ai_binding") else ""),
        superseded_by=successor_of(note) if status else "",
        snippet=snippet(passage.text_in(note), query),
        score=round(score, 4),
    )
