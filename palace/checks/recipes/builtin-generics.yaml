about: forbids `List`, `Dict`, `Set` and `Tuple` from `typing`
fix: Write `list[str]`, `dict[str, int]` and so on.
python:
  any:
    - kind: dotted_name
      regex: ^(List|Dict|Set|FrozenSet|Tuple|Type)$
      inside: {kind: import_from_statement, has: {field: module_name, regex: ^typing$}}
    - {kind: attribute, regex: '^typing\.(List|Dict|Set|FrozenSet|Tuple|Type)$'}
    - {kind: generic_type, regex: '^(List|Dict|FrozenSet|Tuple)\['}
bad: [{path: a.py, text: "from typing import Any, List"}, {path: a.py, text: "def f(a: Dict[str, int]): pass"}]
good: [{path: a.py, text: "from typing import Any\nfrom rich import List\na: list[str] = []"}]
