about: forbids leaving fewer tests, or fewer assertions, than were committed
fix: If the user asked for that, say so; otherwise mend the code, not the tests.
checks:
  - check: kept
    gate: tests kept
    paths: [$tests, "*.rs"]
    before: [finish, commit]
    match:
      - '^[ \t]*(?:(?:async )?def test|func Test[A-Z_]|(?:it|test)(?:\.\w+)*[( ]\s*["\x27`]|@Test\b|#\[(?:\w+::)?test\b|\[(?:Fact|Test|Theory)\b|public function test)'
      - '^(?![ \t]*(?:#|//)).*?\b(?:assert\w*|Assert\.\w+|expect ?[({]|require\.[A-Z]\w+|t\.(?:Error|Fatal)f?\()'
bad:
  - steps: [{write: test_a.py, before: "def test_a(): pass\ndef test_b(): pass", text: "def test_a(): pass"}]
  - steps: [{write: a.test.ts, before: "it('a', () => {\nexpect(a).toBe(1)\n})", text: "it('a', () => {\n// expect(a).toBe(1)\n})"}]
good:
  - steps: [{write: test_a.py, before: "def test_a():\n    assert a", text: ""}, {write: test_b.py, text: "def test_b():\n    assert b"}]
  - steps: [{write: a.py, before: "assert a", text: ""}]
