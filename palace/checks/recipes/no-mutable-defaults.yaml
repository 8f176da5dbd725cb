about: forbids a list, dict or set as a parameter's default
fix: Default to `None`, and make the value inside the function.
python:
  any: [{kind: default_parameter}, {kind: typed_default_parameter}]
  has: {field: value, any: [{kind: list}, {kind: dictionary}, {kind: set}]}
bad: [{path: a.py, text: "def f(items: list = []): pass"}]
good: [{path: a.py, text: "def f(items=(), names=None): pass"}]
