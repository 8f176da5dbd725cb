about: forbids `assert` outside Python's tests
fix: Raise an exception, since `python -O` drops asserts.
except: [$tests]
python: {kind: assert_statement, regex: assert}
bad: [{path: a.py, text: "assert user"}]
good: [{path: tests/a.py, text: "assert user"}]
