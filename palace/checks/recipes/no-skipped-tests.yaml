about: forbids switching a test off with no condition
fix: Mend the test or the code, or tell the user that it fails.
python: {kind: decorator, regex: '^@(pytest\.mark|unittest)\.skip(\(|$)'}
script: {kind: call_expression, regex: '^((it|test|describe)\.skip|xit|xdescribe)\(\s*[\x22\x27`]'}
go: {kind: expression_statement, regex: '^t\.Skip', not: {inside: {any: [{kind: if_statement}, {kind: expression_case}, {kind: default_case}], stopBy: end}}, inside: {kind: function_declaration, stopBy: end}}
rust: {kind: attribute_item, regex: '^#\[ignore\]'}
bad:
  - {path: test_a.py, text: "@pytest.mark.skip\ndef test_a(): pass"}
  - {path: a.test.ts, text: "it.skip('a', () => {})"}
  - {path: a_test.go, text: "package a\nfunc TestA(t *testing.T) { t.Skip() }"}
  - {path: a.rs, text: "#[test]\n#[ignore]\nfn a() {}"}
good:
  - {path: test_a.py, text: "@pytest.mark.skipif(WINDOWS)\ndef test_a(): pass"}
  - {path: a_test.go, text: "package a\nfunc TestA(t *testing.T) { if testing.Short() { t.Skip() } }"}
