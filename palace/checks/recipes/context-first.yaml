about: requires `context.Context` to be a Go function's first parameter
fix: Move `ctx context.Context` to the front.
except: [$tests]
go:
  kind: parameter_declaration
  has: {field: type, regex: '^context\.Context$'}
  follows: {kind: parameter_declaration, stopBy: end}
  not: {follows: {regex: 'context\.Context|testing\.', stopBy: end}}
  inside: {kind: parameter_list, inside: {field: parameters, regex: .}}
bad: [{path: a.go, text: "package a\nfunc f(id int, ctx context.Context) {}"}]
good: [{path: a.go, text: "package a\nfunc (s *S) f(ctx context.Context, id int) (int, context.Context) {}"}]
