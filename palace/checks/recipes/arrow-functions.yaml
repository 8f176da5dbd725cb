about: requires arrow functions in place of function declarations
fix: Write `const name = (…) => …`.
script: {kind: function_declaration, regex: function, not: {has: {kind: this, stopBy: end}}}
bad: [{path: a.ts, text: "function f() {}"}]
good: [{path: a.ts, text: "const f = () => {}\nfunction* g() {}\nfunction h() { return this }"}]
