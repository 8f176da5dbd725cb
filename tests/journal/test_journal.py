import sqlite3
from contextlib import closing

from palace.journal import events, migrations, sightings, slots
from palace.journal.database import Journal
from palace.journal.slot import Slot, SlotPerOwner

LATER = (
    *(
        f"ALTER TABLE {table} ADD COLUMN origin TEXT"
        for table in ("events", "marks", "decisions", "sightings", "last_good")
    ),
    """CREATE TRIGGER stamp AFTER INSERT ON events BEGIN
    UPDATE events SET origin = 'one; ' WHERE id = new.id;
    UPDATE events SET origin = origin || 'two' WHERE id = new.id;
    END""",
)


def stored(box, sql):
    with closing(sqlite3.connect(box.journal)) as db:
        return db.execute(sql).fetchall()


def add_migration(monkeypatch, statements):
    later = [*migrations.MIGRATIONS, statements]
    for module in ("migrations", "database"):
        monkeypatch.setattr(f"palace.journal.{module}.MIGRATIONS", later)


def test_a_migration_can_add_a_column_and_a_trigger(open_box, monkeypatch):
    open_box.standard("A", "- Never run `pip`.")
    open_box.bash("pip list")
    add_migration(monkeypatch, LATER)
    open_box.standard("B", "- Never run `npm`.")
    open_box.hook("SessionStart")
    open_box.cli("allow", open_box.bash("npm ci").refusal_id)
    open_box.say("From now on use tabs, not spaces.")
    journal = Journal()
    assert not open_box.bash("npm ci").refusal
    assert len(events.read(journal, "blocked")) == 2
    assert len(sightings.every(journal)) == 1
    assert stored(open_box, "SELECT origin FROM events WHERE kind = 'blocked' ORDER BY id") == [(None,), ("one; two",)]
    assert stored(open_box, "SELECT count(*) FROM last_good") == [(2,)]


def test_a_migration_that_fails_leaves_the_journal_as_it_was(box, monkeypatch):
    box.cli("pause")
    box.cli("pause")
    add_migration(monkeypatch, (LATER[0], "CREATE UNIQUE INDEX one_of_a_kind ON events (kind)"))
    assert "cannot be used" in box.cli("resume", code=2).err
    assert stored(box, "SELECT name FROM pragma_table_info('events') WHERE name = 'origin'") == []
    assert stored(box, "SELECT scope FROM decisions") == [("paused",)]


def test_no_two_slots_share_a_stored_key():
    declared = [slot for slot in vars(slots).values() if isinstance(slot, Slot | SlotPerOwner)]
    scopes = [slot.scope if isinstance(slot, Slot) else slot.of("").scope for slot in declared]
    assert len(set(scopes)) == len(scopes) > 30
