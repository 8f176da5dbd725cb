about: requires a type alias, not an interface
fix: Declare it with `type`.
typescript: {kind: interface_declaration, regex: interface, not: {inside: {kind: ambient_declaration, stopBy: end}}}
bad: [{path: a.ts, text: "interface User { name: string }"}]
good: [{path: a.ts, text: "type User = { name: string }\ndeclare global { interface Window { a: 1 } }"}]
