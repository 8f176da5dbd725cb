about: forbids printing to the console, outside tests, scripts and examples
fix: Use the project's logger, or remove the line.
except: [$tests, scripts/, examples/]
checks:
  - {check: syntax, language: [python], calls: [print]}
  - {check: syntax, language: [javascript, typescript], forbid: [console.log($$$), console.debug($$$)]}
  - {check: syntax, language: [go], calls: [fmt.Print, fmt.Printf, fmt.Println]}
  - {check: syntax, language: [rust], calls: [println!, print!]}
bad:
  - {path: a.py, text: "print(1)"}
  - {path: a.ts, text: "console.log(1)"}
  - {path: a.go, text: "package a\nfunc f() { fmt.Println(1) }"}
  - {path: a.rs, text: "fn f() { println!(\"a\"); }"}
good: [{path: a.py, text: "console.print(1)"}, {path: a.ts, text: "console.error(1)"}, {path: scripts/a.py, text: "print(1)"}]
