about: forbids `.only`, which skips every other test
fix: Remove `.only`.
script: {kind: member_expression, regex: '^(it|test|describe|suite)(\.\w+)*\.only$'}
bad: [{path: a.test.ts, text: "it.only('a', () => {})"}]
good: [{path: a.test.ts, text: "it('only a', () => options.only)"}]
