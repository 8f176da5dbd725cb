about: forbids importing everything from a module
fix: Name what you import.
except: [$tests]
python: {kind: wildcard_import}
go: {kind: import_spec, has: {kind: dot}}
rust: {kind: use_wildcard, not: {regex: 'prelude::\*$'}}
bad: [{path: a.py, text: "from os import *"}, {path: a.go, text: "package a\nimport . \"fmt\""}, {path: a.rs, text: "use std::io::*;"}]
good: [{path: a.py, text: "from os import path"}, {path: a.rs, text: "#[cfg(test)]\nmod tests { use super::*; }"}]
