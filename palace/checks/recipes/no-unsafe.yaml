about: forbids `unsafe` code
fix: Use a safe interface.
rust: {any: [{kind: unsafe_block}, {kind: function_modifiers}, {kind: impl_item}], regex: '^(\w+ )?unsafe\b'}
go: {kind: import_spec, regex: '"unsafe"'}
bad: [{path: a.rs, text: "fn f() { unsafe { g() } }"}, {path: a.go, text: "package a\nimport \"unsafe\""}]
good: [{path: a.rs, text: "#![forbid(unsafe_code)]\nasync fn f() {}"}]
