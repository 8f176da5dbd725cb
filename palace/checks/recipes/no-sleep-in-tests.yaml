about: forbids sleeping in tests
fix: Wait for the condition itself, or use a fake clock.
paths: [$tests]
python: {kind: call, regex: '^((time|asyncio|anyio)\.)?sleep\(', not: {regex: '\(0\)$'}}
script: {kind: call_expression, regex: '^(sleep\(|\w+\.waitForTimeout\(|setTimeout\((r|res|resolve),\s*[1-9])'}
go: {kind: call_expression, regex: '^time\.Sleep\('}
rust: {kind: call_expression, has: {field: function, regex: '^(\w+::)*sleep$'}}
bad:
  - {path: test_a.py, text: "time.sleep(1)"}
  - {path: a.test.ts, text: "await new Promise(r => setTimeout(r, 50))"}
  - {path: a_test.go, text: "package a\nfunc f() { time.Sleep(1) }"}
  - {path: tests/a.rs, text: "fn f() { thread::sleep(a); }"}
good: [{path: a.py, text: "time.sleep(1)"}, {path: test_a.py, text: "await asyncio.sleep(0)"}]
