about: forbids functions with more than $max parameters
fix: Group the parameters that belong together, or split the function.
parameters: {max: 5}
python:
  kind: parameters
  has:
    nthChild: {position: 1, ofRule: {not: {regex: ^(self|cls)$}}, reverse: true}
    follows: {nthChild: {position: n+$max, ofRule: {not: {any: [{regex: '^(self|cls|\*|/)$'}, {kind: comment}]}}}, stopBy: end}
script: {kind: formal_parameters, has: {not: {kind: comment}, follows: {nthChild: {position: n+$max, ofRule: {not: {regex: ^/}}}, stopBy: end}, nthChild: n}}
rust: {kind: parameters, has: {kind: parameter, follows: {nthChild: {position: n+$max, ofRule: {kind: parameter}}, stopBy: end}}}
tried with: {max: 2}
bad: [{path: a.py, text: "def f(a, b, c): pass"}, {path: a.ts, text: "function f(a, b, c) {}"}, {path: a.rs, text: "fn f(a: A, b: B, c: C) {}"}]
good: [{path: a.py, text: "def f(self, a, *, b): pass"}, {path: a.ts, text: "function f(a, b,) {}"}, {path: a.rs, text: "fn f(&self, a: A, b: B) {}"}]
