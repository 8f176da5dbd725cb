about: forbids the non-null assertion `!`
fix: Check for null first, or use `?.` and `??`.
typescript: {kind: non_null_expression, regex: "!"}
bad: [{path: a.ts, text: "user!.name"}]
good: [{path: a.ts, text: "if (!user || a !== b) {}"}]
