about: requires Python tests to be plain functions
fix: Write each test as a function, with fixtures for what they share.
paths: [$tests]
python:
  kind: class_definition
  regex: 'def test_'
  any: [{has: {field: name, regex: ^Test}}, {has: {field: superclasses, regex: TestCase}}]
bad: [{path: test_a.py, text: "class TestCart:\n    def test_a(self): pass"}]
good: [{path: test_a.py, text: "class FakeCart: pass\ndef test_a(): pass"}]
