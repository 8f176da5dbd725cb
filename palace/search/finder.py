"""Search, and find a note by its name or by what links to it."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypedDict

from palace.errors import PalaceError
from palace.search.index import Damaged, Index, label
from palace.search.meaning import Meaning
from palace.search.terms import snippet, terms
from palace.standards import check_notes
from palace.standards.access import Access
from palace.standards.scope import Scope
from palace.vault.folder import Vault
from palace.vault.markup import parse_link
from palace.vault.note import Note

MAX_RESULTS = 200
_MAX_TERMS = 32
_QUERY_CHARACTERS = 2000
_TITLE_BOOST, _NAME_BOOST = 8, 100
_FUSION = 60  # The usual constant of reciprocal rank fusion.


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
        wanted = set(terms(query.text[:_QUERY_CHARACTERS]))
        if not wanted or query.tags or query.domain or query.kind or query.binding not in (None, "required"):
            return []
        keys = (key for key in self.rule_files if query.vault in (None, key.partition(":")[0]))
        return [key for key in keys if wanted <= set(terms(self.rule_files[key].body))]

    def _labelled(self, searcher: Any, name: str, values: list[str]) -> set[int]:
        found = (("labels", f"{name}:{label(value)}") for value in values)
        return {doc for term in found if term in searcher.reader() for doc in searcher.postings(*term).all_ids()}

    def _allowed(self, searcher: Any, query: Query) -> set[int] | None:
        """The documents that pass the filters; None for all."""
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
        passing = [
            self._labelled(searcher, name, list(filter(None, values))) for name, values in filters if any(values)
        ]
        return set.intersection(*passing) if passing else None

    def _scores(self, searcher: Any, text: str) -> Counter[int]:
        """BM25. Adding up whole posting lists is several times faster than Whoosh's own `Or`."""
        scores: Counter[int] = Counter(dict.fromkeys(self._labelled(searcher, "name", [text]), _NAME_BOOST))
        counts = {
            term: searcher.doc_frequency("body", term)
            for term in list(dict.fromkeys(terms(text[:_QUERY_CHARACTERS])))[:_MAX_TERMS]
        }
        # Beside a rarer word, one that most notes hold changes no order and costs the most to read.
        common = max(searcher.doc_count() // 4, min(filter(None, counts.values()), default=0), 1000)
        for term, count in counts.items():
            boosts = {"title": _TITLE_BOOST, "body": 1} if count <= common else {"title": _TITLE_BOOST}
            for field, boost in boosts.items():
                for doc, score in self.index.scored(searcher, field, term).items():
                    scores[doc] += boost * score  # type: ignore[assignment]
        return scores

    def _ranked(self, searcher: Any, query: Query) -> Iterator[tuple[str, float]]:
        allowed = self._allowed(searcher, query)
        keys = self.index.keys(searcher)
        if not query.text.strip():
            yield from sorted((key, 0.0) for doc, key in keys.items() if allowed is None or doc in allowed)
            return
        scores = self._scores(searcher, query.text).most_common()
        ranked = [
            (keys[doc], float(score)) for doc, score in scores if doc in keys and (allowed is None or doc in allowed)
        ]
        if self.meaning and (near := self.meaning.nearest(query.text)):
            passing = None if allowed is None else {keys[doc] for doc in allowed if doc in keys}
            ranked = _fused(ranked, [key for key in near if passing is None or key in passing])
        yield from ranked

    def search(self, query: Query) -> list[Hit]:
        if not 1 <= query.limit <= MAX_RESULTS:
            raise PalaceError(f"`limit` must be from 1 to {MAX_RESULTS}. Narrow the search with filters instead.")
        if query.vault:
            self.access.rulebook.config.vault(query.vault)
        with self.index.reading() as searcher:
            ranked = list(self._ranked(searcher, query)) if searcher else []
        results: list[Hit] = []
        best_score = max((score for _, score in ranked), default=1)
        for key, score in (dict.fromkeys(self._rule_files_with(query), best_score) | dict(ranked)).items():
            if len(results) < query.limit and (note := self.rule_files.get(key) or self.access.peek(key, self.scope)):
                vault, passage = key.partition(":")[0], snippet(note.body, query.text)
                results.append(
                    Hit(path=note.path, vault=vault, title=note.title, snippet=passage, score=round(score, 4))
                )
        return results

    def _with_label(self, name: str, value: str) -> list[str]:
        try:
            with self.index.reading() as searcher:
                keys = self.index.keys(searcher) if searcher else {}
                return (
                    sorted(keys[doc] for doc in self._labelled(searcher, name, [value]) if doc in keys) if keys else []
                )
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


def _fused(by_words: list[tuple[str, float]], by_meaning: list[str]) -> list[tuple[str, float]]:
    """Reciprocal rank fusion. A note whose very name was asked for stays on top."""
    fused = {key: 1.0 if score >= _NAME_BOOST else 0.0 for key, score in by_words}
    for ranking in (list(fused), by_meaning):
        for rank, key in enumerate(ranking):
            fused[key] = fused.get(key, 0) + 1 / (_FUSION + rank)
    return sorted(fused.items(), key=lambda pair: -pair[1])
