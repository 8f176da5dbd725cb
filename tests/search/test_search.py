import random
import shutil

import pytest
from box import eventually, snapshot, write
from filelock import FileLock

from palace.search.index import Index
from palace.standards.library import Library
from palace.standards.rulebook import Rulebook


def compiled():
    """The standards that the server has put in the cache unasked."""
    return {standard.path for standard in Rulebook.cached().standards} if Rulebook.cached() else None


def test_titles_and_aliases_rank_first(box, server):
    box.note("Body.md", "deploy " * 50)
    box.note("Deploying.md", "how we ship")
    box.note("Shipping.md", "---\naliases: [deploy]\n---\n")
    assert server.found("deploy") == ["Shipping.md", "Deploying.md", "Body.md"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("中文关键词召回", "召回"),
        ("I like C++.", "c++"),
        ("C# is fine", "C#"),
        ("R is for stats", "R"),
        ("un café", "cafe"),
        ("snake_case", "snake"),
        ("中文关键", "关键词"),
    ],
)
def test_unusual_words_are_found(box, server, text, query):
    box.note("Hit.md", "filler " * 100 + text)
    box.note("Miss.md", "plain C code")
    (result,) = server("search", query=query)["results"]
    assert result["path"] == "Hit.md"
    assert text in result["snippet"]


def test_any_text_is_a_valid_query(box, server):
    box.note("a.md", "not much")
    chance = random.Random(1)
    odd = ["".join(chance.choices("*\"'()[]:^~\\ NOTAND日\0😀-+", k=12)) for _ in range(60)]
    for query in ["NOT NOT x", "*", '"unclosed', "x" * 50_000, *odd]:
        assert server("search", query=query)["success"]


def test_filters_and_an_empty_query(box, server):
    box.standard("A", "x #lang/python", domain=["Git hooks"], kind="preference")
    box.standard("B", "x", "optional", tags=["lang", "misc"])
    box.note("C.md", "x")
    assert server.found() == ["A.md", "B.md", "C.md"]
    assert server.found(limit=1) == ["A.md"]
    assert server.found(tags=["#lang"]) == server.found(binding="all") == ["A.md", "B.md"]
    assert server.found("x", tags=["lang", "misc"]) == server.found(binding="optional") == ["B.md"]
    assert server.found(domain=["git hooks"]) == server.found(kind="preference") == ["A.md"]
    assert "limit" in server.error("search", limit=0)
    assert "Unknown vault" in server.error("search", vault="x")
    assert "A.md" in box.cli("search", "x", "--tag", "lang/python").out
    assert "No note matches" in box.cli("search", "nothing").out


def test_another_projects_standards_are_found_and_read_only_on_request(box, server):
    box.standard("Foreign", "zebra", applies_to="project:other")
    assert server.found("zebra") == []
    assert "another project's" in server.error("read", path="Foreign")
    assert server.found("zebra", all_projects=True) == ["Foreign.md"]
    assert server("read", path="Foreign", all_projects=True)["path"] == "Foreign.md"


def test_cross_vault_search_can_be_turned_off(box):
    box.note("T.md", "zebra", box.root / "team")
    box.configure({"path": str(box.root / "team"), "alias": "team"}, cross_vault={"search": False})
    with box.server() as server:
        assert server.found("zebra") == []
        assert server.found("zebra", vault="team") == ["T.md"]


def test_the_watcher_follows_renames_moves_and_deletions(box, server):
    box.standard("old/a", "first")
    eventually(lambda: compiled() == {"old/a.md"})
    box.note("old/a.md.tmp", "---\nai_binding: required\n---\nsecond").rename(box.vault / "old/a.md")
    (box.vault / "old").rename(box.vault / "new")
    eventually(lambda: compiled() == {"new/a.md"})
    assert server.found("second") == ["new/a.md"]
    assert server.found("first") == []
    shutil.rmtree(box.vault / "new")
    eventually(lambda: compiled() == set())


def test_a_dead_watcher_is_started_again(box, monkeypatch):
    import watchfiles

    real, deaths = watchfiles.watch, [RuntimeError("died")]

    def dying(*arguments, **options):
        if deaths:
            raise deaths.pop()
        return real(*arguments, **options)

    monkeypatch.setattr(watchfiles, "watch", dying)
    with box.server():
        eventually(lambda: not deaths)
        box.standard("a", "text")
        eventually(lambda: compiled() == {"a.md"})


def test_a_large_vault_is_indexed_in_the_background_and_only_once(box):
    notes = [box.note(f"n/{number}.md", f"word{number}") for number in range(400)]
    before = snapshot(box.vault)
    with box.server() as server:
        assert not server("search", query="word7")["index_complete"]
        eventually(lambda: server("search", query="word7")["index_complete"], 60)
        assert server.found("word7") == ["n/7.md"]
        assert server("vaults")["vaults"][0]["index"]["complete"]
    assert snapshot(box.vault) == before
    write(notes[3], "changed")
    assert Index().pending(Library().access()) == ["personal:n/3.md"]


def test_a_held_lock_stops_neither_standards_nor_search(box):
    box.standard("A", "zebra")
    box.cli("search", "zebra")
    box.note("B.md", "zebra")
    lock = FileLock(Index().folder + ".lock")
    with lock, box.server() as server:
        answer = server("search", query="zebra")
        assert server.served() == ["A.md"]
        assert len(answer["results"]) == 1
        assert not answer["index_complete"]
        lock.release()
        eventually(lambda: len(server.found("zebra")) == 2)


@pytest.mark.parametrize("pattern", ["*.toc", "*.seg", "rulebook", "catalogs"])
def test_a_damaged_cache_is_rebuilt_unasked(box, pattern):
    box.standard("A", "zebra")
    box.cli("search", "zebra")
    for path in list(box.cache.rglob(pattern)) or pytest.fail("nothing to damage"):
        write(path, b"garbage" * 10)
    assert box.bash("make").refusal
    with box.server() as server:
        assert server.served() == eventually(lambda: server.found("zebra")) == ["A.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_hit_reads_the_same_however_its_note_was_saved(box, server, encoding):
    text = "Le café de la rue est fermé à partir de midi, même en été."
    (box.vault / "Hours.md").write_bytes(text.encode(encoding))
    assert [hit["snippet"] for hit in server("search", query="café")["results"]] == [text]
