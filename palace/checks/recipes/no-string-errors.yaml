about: forbids `String` as the error type of a Rust function
fix: Return an error type of your own.
except: [$tests]
rust: {kind: function_item, has: {field: return_type, regex: '^(\w+::)*Result<[\s\S]*,\s*String>$'}}
bad: [{path: a.rs, text: "fn f() -> Result<u8, String> { g() }"}]
good: [{path: a.rs, text: "fn f() -> Result<HashMap<u8, String>, Error> { g() }"}]
