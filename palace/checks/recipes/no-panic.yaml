about: forbids panicking outside tests
fix: Return an error.
except: [$tests, benches/, examples/]
go: {kind: call_expression, has: {field: function, regex: ^panic$}}
rust:
  any:
    - {kind: macro_invocation, regex: ^panic!}
    - {kind: field_identifier, regex: ^(unwrap|expect)$, inside: {kind: field_expression, inside: {kind: call_expression}}}
bad: [{path: a.go, text: "package a\nfunc f() { panic(1) }"}, {path: a.rs, text: "fn f() { a.expect(\"set\"); }"}]
good: [{path: a_test.go, text: "package a\nfunc f() { panic(1) }"}, {path: a.rs, text: "fn f() -> R { a? }"}]
