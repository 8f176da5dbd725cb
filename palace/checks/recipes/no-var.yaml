about: forbids `var`
fix: Use `const`, or `let` if it changes.
javascript: {kind: variable_declaration, regex: ^var}
typescript: {kind: variable_declaration, regex: ^var, not: {inside: {kind: ambient_declaration, stopBy: end}}}
bad: [{path: a.ts, text: "var a = 1"}, {path: a.js, text: "var a = 1"}]
good: [{path: a.ts, text: "let a = 1\ndeclare global { var b: number }"}]
