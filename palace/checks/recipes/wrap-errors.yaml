about: requires `%w` where `fmt.Errorf` is given an error
fix: Use `%w` for the error, so that `errors.Is` can see it.
except: [$tests]
go:
  kind: call_expression
  all:
    - has: {field: function, regex: '^fmt\.Errorf$'}
    - has: {field: arguments, not: {regex: "%w"}, has: {regex: '^err(\.Error\(\))?$'}}
bad: [{path: a.go, text: "package a\nvar e = fmt.Errorf(\"open: %v\", err)"}]
good: [{path: a.go, text: "package a\nvar e = fmt.Errorf(\"open %s: %w\", name, err)"}]
