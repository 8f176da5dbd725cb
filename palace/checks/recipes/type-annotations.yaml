about: requires types on each Python function's parameters and result
fix: Annotate each parameter, and what the function returns.
except: [$tests]
python:
  kind: function_definition
  any:
    - not: {any: [{has: {field: return_type, kind: type}}, {has: {field: name, regex: ^__init__$}}]}
    - has:
        field: parameters
        has:
          any:
            - {kind: identifier, not: {regex: ^(self|cls|mcs|_)$}}
            - kind: default_parameter
bad: [{path: a.py, text: "def f(x) -> int: pass"}, {path: a.py, text: "def f(x: int): pass"}]
good: [{path: a.py, text: "def f(self, x: int = 1, *rest) -> int: pass"}, {path: tests/test_a.py, text: "def test_a(box): pass"}]
