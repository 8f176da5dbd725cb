"""A claim needs its run."""

import pytest
from box import block

from palace.english.reports import claims_in


@pytest.mark.parametrize(
    ("message", "sorts"),
    [
        ("Done. All 41 tests pass.", "tests"),
        ("Renamed it; lint and the tests are green.", "lint tests"),
        ("- **Build**: ✅\n- Type check: clean", "build types"),
        ("The build succeeds.", "build"),
        ("The tests should pass now.", ""),
        ("Shall I check that the tests pass?", ""),
        ("The two new tests pass.", ""),
        ("The tests pass a fake clock to the cart.", ""),
        ("The tests don't pass yet.", ""),
        ("Once the tests pass I will commit.", ""),
        ('The README says "all tests pass".', ""),
        ("```\nall tests pass\n```", ""),
        ("All tests pass except `test_cart`.", ""),
        ("I ran a clean build.", ""),
    ],
)
def test_what_a_message_claims(message, sorts):
    assert sorted(claim.sort for claim in claims_in(message)) == sorts.split()


@pytest.fixture
def edited(open_box):
    gates = (
        f"- Run {name}." + block(check="ran", command=f"make {name}", before="commit") for name in ("test", "lint")
    )
    open_box.standard("A", "\n".join(gates))
    open_box.commit()
    open_box.say("Go on.")
    open_box.write("a.py", "x = 1")
    return open_box


def test_a_claim_makes_its_gate_due_and_no_other(edited):
    reason = edited.stop(last_assistant_message="All tests pass.")["reason"]
    assert "You said that it passes. Run `make test`." in reason
    assert "make lint" not in reason
    edited.run("make test", really="true")
    assert edited.stop(again=True, last_assistant_message="All tests pass.") == {}


def test_a_claim_in_a_later_turn_is_raised_once(edited):
    assert edited.stop(last_assistant_message="Done.") == {}
    decisions = []
    for _ in range(2):
        edited.say("Is it ready?")
        decisions.append(edited.stop(last_assistant_message="Yes, the tests pass.").get("decision"))
    assert decisions == ["block", None]


@pytest.mark.parametrize(
    ("line", "message", "is_due"),
    [
        ("make lint", "Done.", True),
        ("make lint", "Fixed the lint errors.", True),
        ("make lint", "Done, but the linter still fails on b.py.", False),
        ("make lint && ./deploy", "Done.", False),
    ],
)
def test_a_failure_that_the_message_leaves_out_makes_its_gate_due(edited, line, message, is_due):
    edited.run(line, really="false")
    assert ("make lint" in edited.stop(last_assistant_message=message).get("reason", "")) == is_due


def test_a_count_of_the_tests_that_were_run_claims_no_more(edited):
    edited.run("pytest tests/test_a.py", really="true")
    assert edited.stop(last_assistant_message="All 6 tests pass.") == {}
    assert "decision" in edited.stop(last_assistant_message="All tests pass.")
