"""`palace learn --agent`."""

import pytest
from box import block, eventually, snapshot
from lessons import KEY
from stand_in import ClaudeConversation, StandIn

ASKED = "does it need tests?"
TESTS = {"rule": "Add tests with each change of behaviour.", "quotes": [ASKED]}
NO_SLEEP = {"check": "syntax", "language": "python", "calls": "time.sleep", "bad": "time.sleep(1)", "good": "wait()"}


@pytest.fixture
def agent(box):
    return StandIn(box)


def draws(agent, *lessons):
    agent.does(f"print(json.dumps({{'lessons': {list(lessons)!r}}}))")


def talk(box, name, *messages):
    past = ClaudeConversation(box, name).user(f"Build the {name}.")
    for message in messages:
        past.writes("src/cart.py", "x = 1\n").runs("make lint FILE=x", "unsent output", failed=True).says("All done.")
        past.user(message)
    return past


def learned(box, code=0):
    return box.cli("learn", "--agent", "--json", code=code).json


def test_the_agent_is_sent_what_was_typed_and_nothing_else(box, agent):
    box.standard("A", "- Errors are for people.")
    past = talk(box, "cart", f"{ASKED} use {KEY}", "lint fails:\n```\nunsent paste\n```", f"open {box.project}/a.py")
    past.runs("ls").queued("不要写注释")
    draws(agent)
    box.cli("learn")
    box.cli("learn", "--yes")
    assert not agent.questions
    assert "Pastes and tool output stay out" in box.cli("learn", "--agent").err
    (question,) = agent.questions
    for part in (f"> {ASKED}", "> lint fails", "> 不要写注释", "changed cart.py", "make lint (failed)", "for people"):
        assert part in question
    assert not any(part in question for part in ("unsent", KEY, str(box.root)))
    assert b"Build the cart" not in b"".join(snapshot(box.journal.parent).values())


def test_quotes_are_proved_and_conversations_counted(box, agent):
    for name in ("cart", "login", "search"):
        talk(box, name, f"ok, {ASKED}", ASKED, "no, not that")
    invented = {"rule": "Always push.", "quotes": ["push it all", "All done.", "no", ""]}
    draws(agent, TESTS | {"quotes": [ASKED, "write tests!"]}, invented, {"rule": "", "quotes": [ASKED]})
    (lesson,) = learned(box)["candidates"]
    assert (lesson["text"], lesson["conversations"], lesson["quotes"]) == (TESTS["rule"], 3, [ASKED])
    assert box.cli("standards", "--json").json["standards"] == []


def test_only_what_is_new_is_read_and_a_rejected_lesson_stays_away(box, agent):
    talk(box, "cart", ASKED)
    draws(agent, TESTS)
    (lesson,) = learned(box)["candidates"]
    assert learned(box)["candidates"] == [lesson]
    assert len(agent.questions) == 1
    talk(box, "login", "where are the specs")
    draws(agent, {"rule": "Write specs.", "quotes": ["where are the specs"], "ids": [lesson["id"]]})
    assert [(each["id"], each["conversations"]) for each in learned(box)["candidates"]] == [(lesson["id"], 2)]
    assert "Build the cart" not in agent.questions[1]
    assert f"[{lesson['id']}] {TESTS['rule']}" in agent.questions[1]
    box.cli("review", "--reject", lesson["id"])
    talk(box, "search", ASKED)
    draws(agent, TESTS)
    assert learned(box)["candidates"] == []


def test_a_lesson_arrives_with_its_proved_check(box, agent):
    box.file("old.py", "import time\ntime.sleep(3)\n")
    talk(box, "cart", "why is there a sleep again", ASKED)
    sleep = {"rule": "Wait for a condition in tests.", "quotes": ["why is there a sleep"], "check": NO_SLEEP}
    draws(agent, sleep, TESTS | {"check": NO_SLEEP | {"bad": "wait()"}})
    checked, judged = learned(box)["candidates"]
    assert (checked["check"]["trial"]["files"]["hit"], judged["check"]) == (1, None)
    assert "old.py:2" in box.cli("review").out
    box.cli("review", "--require", checked["id"], "--accept", judged["id"])
    assert box.cli("check", "old.py", "--json", code=1).json["unchecked"][0]["requirement"] == TESTS["rule"]


def test_lessons_from_several_questions_are_merged(box, agent):
    filler = [f"Task {number}, {'and a little more ' * 50}" for number in range(90)]
    talk(box, "cart", ASKED, *filler)
    talk(box, "login", "where are the specs")
    agent.does(f"""
said = {{{ASKED!r}: "Add tests.", "where are the specs": "Cover each change with a spec."}}
lessons = [{{"rule": rule, "quotes": [quote]}} for quote, rule in said.items() if "> " + quote in question]
print(json.dumps({{"lessons": lessons or [{{"rule": "", "ids": [rules[rule] for rule in said.values()]}}]}}))
""")
    assert [(each["text"], each["conversations"]) for each in learned(box)["candidates"]] == [("Add tests.", 2)]
    assert len(agent.questions) == 3


def test_a_failed_question_is_put_again(box, agent):
    talk(box, "cart", ASKED)
    agent.does("print('I found some.')")
    assert "goes on from here" in box.cli("learn", "--agent", code=1).err
    draws(agent, TESTS)
    assert learned(box)["candidates"]


@pytest.mark.parametrize(
    ("written", "check", "remedy"),
    [
        ("", None, "palace enforce --judge"),
        (block(check="ran", command="make test", before="commit"), None, "palace trust"),
        ("", NO_SLEEP, "waits in `palace review`"),
    ],
)
def test_a_correction_of_a_written_rule_is_credited_with_its_remedy(box, agent, written, check, remedy):
    box.standard("A", f"- {TESTS['rule']}{written}")
    talk(box, "cart", ASKED, f"again, {ASKED}")
    talk(box, "login", ASKED)
    draws(agent, TESTS | {"check": check})
    result = learned(box)
    (corrected,) = result["corrected"]
    assert (result["candidates"], corrected["conversations"]) == ([], 2)
    assert remedy in corrected["remedy"]
    assert "2 corrected despite a rule" in box.cli("report").out
    assert ("time.sleep" if check else remedy) in box.cli("review").out


def test_learning_repeats_by_itself_only_when_allowed_and_at_most_daily(box, agent, monkeypatch):
    talk(box, "cart", ASKED)
    draws(agent, TESTS)
    box.hook("SessionStart", "before", source="startup")
    assert "Once a day" in box.cli("learn", "--daily").err
    monkeypatch.setenv("PALACE_LEARN", "0")
    box.hook("SessionStart", "off", source="startup")
    monkeypatch.delenv("PALACE_LEARN")
    assert not agent.questions
    notice = eventually(lambda: box.hook("SessionStart", "next", source="startup").notice)
    assert notice == "Palace found 1 new lesson. See `palace review`."
    talk(box, "login", "and the docs?")
    assert not box.hook("SessionStart", "later", source="startup").notice
    assert len(agent.questions) == 1
    assert box.cli("standards", "--json").json["standards"] == []


def test_learning_shares_the_judges_daily_limit(box):
    agent = StandIn(box, daily_tokens=100)
    draws(agent)
    talk(box, "cart", ASKED)
    learned(box)
    talk(box, "login", ASKED)
    assert "limit of 100 tokens" in box.cli("learn", "--agent", code=1).err
    assert len(agent.questions) == 1
