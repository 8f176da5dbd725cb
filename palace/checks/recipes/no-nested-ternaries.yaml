about: forbids a conditional expression directly inside another
fix: Use `if` statements, or a table.
python: {kind: conditional_expression, has: {any: [{kind: conditional_expression}, {kind: parenthesized_expression, has: {kind: conditional_expression}}]}}
script: {kind: ternary_expression, has: {any: [{kind: ternary_expression}, {kind: parenthesized_expression, has: {kind: ternary_expression}}]}}
bad: [{path: a.py, text: "a if b else c if d else e"}, {path: a.js, text: "a ? b : (c ? d : e)"}]
good: [{path: a.js, text: "a ? b : c"}]
