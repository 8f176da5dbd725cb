about: forbids `interface{}` in Go
fix: Write `any`, or the real type.
go: {kind: interface_type, regex: '^interface\s*\{\s*\}$'}
bad: [{path: a.go, text: "package a\nvar v interface{}"}]
good: [{path: a.go, text: "package a\nvar v any\ntype R interface{ Read() }"}]
