about: forbids `#[allow(dead_code)]`
fix: Remove the code that nothing uses.
rust: {any: [{kind: attribute_item}, {kind: inner_attribute_item}], regex: 'allow\([^)]*\bdead_code'}
bad: [{path: a.rs, text: "#[allow(dead_code)]\nfn f() {}"}]
good: [{path: a.rs, text: "#[deny(dead_code)]\nfn f() {}"}]
