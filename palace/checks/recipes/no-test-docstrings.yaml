about: forbids docstrings on Python tests
fix: Drop the docstring, and let the test's name say what it claims.
paths: [$tests]
python:
  any: [{kind: function_definition}, {kind: class_definition}]
  all:
    - has: {field: name, regex: "^[tT]est"}
    - has: {field: body, has: {kind: expression_statement, nthChild: 1, has: {kind: string}}}
bad: [{path: test_a.py, text: "def test_a():\n    'It works.'"}]
good: [{path: test_a.py, text: "def helper():\n    'Help.'\ndef test_a(): pass"}]
