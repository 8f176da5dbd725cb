about: forbids `unwrap()` outside tests
fix: Pass the error on with `?`, or handle it.
except: [$tests, benches/, examples/]
rust: {kind: field_identifier, regex: ^unwrap$, inside: {kind: field_expression, inside: {kind: call_expression}}}
bad: [{path: a.rs, text: "fn f() { a.unwrap(); }"}]
good: [{path: a.rs, text: "fn f() { a.unwrap_or(1); }\n#[test]\nfn t() { a.unwrap(); }"}]
