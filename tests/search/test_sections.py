"""Search finds the section that answers."""

FILLER = "".join(
    f"## Topic {number}\n\nKeep module {number} small, for a reader to follow.\n\n" for number in range(60)
)


def hits(server, query):
    return [(hit["path"], hit["section"]) for hit in server("search", query=query)["results"]]


def test_a_hit_is_a_section_and_never_a_table_of_contents(box, server):
    box.note("Guide.md", f"# Guide\n\n- [Retry budgets](#retry)\n\n{FILLER}## Retry budgets\n\nStop after three.\n")
    box.note("Short.md", "# Short\n\n## Context\n\nIt was slow.\n\n## Decision\n\nWe cache the invoices.\n")
    (hit,) = server("search", query="what is the budget for a retry?")["results"]
    assert "Stop after three" in hit["snippet"]
    assert "Stop after three" in server("read", path=hit["path"], section=hit["section"])["content"]
    assert hits(server, "cache invoices") == [("Short.md", "Decision")]
    assert hits(server, "Guide") == [("Guide.md", "")]


def test_a_section_is_told_from_its_namesake_and_read_through_markup(box, server):
    box.note(
        "Guide.md",
        f'{FILLER}## <a id="go"></a>[Go](https://go.dev)\n### Examples\nA\n## C# style\n### Examples\nZebra\n',
    )
    ((path, section),) = hits(server, "zebra")
    assert server("read", path=path, section=section)["content"] == "### Examples\nZebra"
    assert hits(server, "go")[0] == ("Guide.md", "Go")


def test_rare_words_decide_and_one_note_does_not_fill_the_page(box, server):
    for number in range(12):
        box.note(f"How to plan for a day {number}.md", "We agreed to add a seat for the module.")
    box.note("Guide.md", f"{FILLER}## Comments\n\nThe docstring of any generator has Yields.\n")
    assert hits(server, "how to write a docstring for a generator")[0] == ("Guide.md", "Comments")
    assert [path for path, _ in hits(server, "small module")].count("Guide.md") == 3


def test_a_note_that_is_out_of_force_ranks_lower(box, server):
    box.note("A.md", "---\nstatus: superseded\n---\nThe queue is Kafka. Kafka it is.")
    box.note("B.md", "---\nstatus: accepted\n---\nThe queue is no longer Kafka, but a table in the database.")
    assert server.found("kafka") == ["B.md", "A.md"]
    assert "(superseded) A" in box.cli("search", "kafka").out
