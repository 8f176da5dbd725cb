about: forbids `==` and `!=`, except with `null`
fix: Use `===` or `!==`.
script: {kind: binary_expression, has: {field: operator, regex: "^[=!]=$"}, not: {has: {kind: "null"}}}
bad: [{path: a.js, text: "a == 1"}]
good: [{path: a.js, text: "a === 1 || b != null"}]
