about: forbids the type `any`
fix: Write the real type, or use `unknown` (in Python, `object`) and narrow it.
typescript: {kind: predefined_type, regex: ^any$}
python: {kind: identifier, regex: ^Any$, inside: {kind: type, stopBy: end}}
bad: [{path: a.ts, text: "let a: Array<any>"}, {path: a.py, text: "def f(a: dict[str, Any]): pass"}]
good: [{path: a.ts, text: "const any = expect.any(String) // any"}, {path: a.py, text: "any(a)"}]
