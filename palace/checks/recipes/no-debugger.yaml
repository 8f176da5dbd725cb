about: forbids breakpoints and debugging macros
fix: Remove it.
script: {kind: debugger_statement, regex: debugger}
checks:
  - {check: syntax, language: [python], calls: [breakpoint, pdb.set_trace, ipdb.set_trace]}
  - {check: syntax, language: [rust], calls: [dbg!]}
bad: [{path: a.py, text: "breakpoint()"}, {path: a.js, text: "debugger"}, {path: a.rs, text: "fn f() { dbg!(a); }"}]
good: [{path: a.py, text: "layout.breakpoint()"}, {path: a.js, text: "page.debugger.attach()"}]
