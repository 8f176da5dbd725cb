about: forbids `%` and `.format()` on a string literal
fix: Use an f-string.
python:
  any:
    - {kind: binary_operator, all: [{has: {field: left, kind: string, not: {regex: ^b}}}, {has: {field: operator, regex: "%"}}]}
    - kind: call
      has: {field: function, regex: '\.format$', has: {field: object, kind: string}}
      not: {has: {field: arguments, has: {any: [{kind: dictionary_splat}, {kind: list_splat}]}}}
bad: [{path: a.py, text: "'%s' % a"}, {path: a.py, text: "'{}'.format(a)"}]
good: [{path: a.py, text: "log.info('%s', a); TEMPLATE.format(a); a % 2"}]
