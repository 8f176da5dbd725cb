about: forbids `super::` outside Rust's tests
fix: Write the path from `crate::`.
except: [$tests]
rust: {kind: super, regex: super, not: {inside: {kind: visibility_modifier}}}
bad: [{path: a.rs, text: "use super::Config;"}]
good: [{path: a.rs, text: "pub(super) fn f() {}\n#[cfg(test)]\nmod tests { use super::*; }"}]
