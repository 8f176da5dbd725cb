about: requires the result of a Go type assertion to be checked
fix: Write `v, ok := x.(T)`, and handle `!ok`.
except: [$tests]
go:
  kind: type_assertion_expression
  not:
    inside:
      kind: expression_list
      inside: {regex: '^[\w.]+\s*,\s*(_\w|[A-Za-z])[\w.]*\s*:?='}
bad: [{path: a.go, text: "package a\nfunc f() { v, _ := x.(T) }"}, {path: a.go, text: "package a\nfunc f() { g(x.(T)) }"}]
good: [{path: a.go, text: "package a\nfunc f() { v, ok := x.(T); switch x.(type) {} }"}]
