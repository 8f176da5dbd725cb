about: requires `t.Parallel()` in each Go test that can have it
fix: Start the test with `t.Parallel()`.
paths: ["*_test.go"]
go: {kind: function_declaration, regex: '^func Test\w*\(t \*', not: {regex: '\bt\.(Parallel|Setenv|Chdir)\(|\bAllocsPerRun\('}}
bad: [{path: a_test.go, text: "package a\nfunc TestA(t *testing.T) {}"}]
good: [{path: a_test.go, text: "package a\nfunc TestA(t *testing.T) { t.Parallel() }\nfunc TestMain(m *testing.M) {}"}]
