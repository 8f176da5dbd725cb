about: forbids `Optional` and `Union`
fix: Write `X | None` and `X | Y`.
python:
  any:
    - kind: dotted_name
      regex: ^(Optional|Union)$
      inside: {kind: import_from_statement, has: {field: module_name, regex: ^typing$}}
    - {kind: generic_type, regex: '^(Optional|Union)\['}
    - {kind: subscript, regex: '^(typing\.)?(Optional|Union)\['}
bad: [{path: a.py, text: "a: Optional[int] = None"}]
good: [{path: a.py, text: "a: int | None = None"}]
