about: forbids placeholders in place of an implementation
fix: Write the implementation.
except: [$tests]
rust: {kind: macro_invocation, regex: ^(todo|unimplemented)!}
script: {kind: throw_statement, regex: '(?i)^throw new Error\(.(not (yet )?implemented|todo)'}
go: {kind: call_expression, regex: '(?i)^panic\(.(not (yet )?implemented|unimplemented|todo)'}
bad: [{path: a.rs, text: "fn f() { todo!() }"}, {path: a.ts, text: "throw new Error('Not implemented')"}]
good: [{path: a.rs, text: "fn f() { unreachable!() }"}]
