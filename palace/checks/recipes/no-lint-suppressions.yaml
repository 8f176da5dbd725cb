about: forbids switching a linter off in the code
fix: Mend what the linter reports.
rust: {any: [{kind: attribute_item}, {kind: inner_attribute_item}], regex: '^#!?\[allow\('}
checks:
  - {check: syntax, language: [python], comments: ['#\s*(?:ruff: *)?noqa', '#\s*pylint:\s*disable']}
  - {check: syntax, language: [javascript, typescript], comments: ['(?://|/\*)\s*(?:(?:es|ox)lint-disable|biome-ignore)']}
  - {check: syntax, language: [go], comments: ['//\s*nolint']}
bad:
  - {path: a.py, text: "import os  # noqa"}
  - {path: a.js, text: "// eslint-disable-next-line\nf()"}
  - {path: a.go, text: "package a //nolint"}
  - {path: a.rs, text: "#[allow(clippy::all)]\nfn f() {}"}
good: [{path: a.py, text: "a = '# noqa'"}, {path: a.rs, text: "#[deny(unused)]\nfn f() {}"}]
