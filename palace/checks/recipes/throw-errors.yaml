about: forbids throwing a string or a plain object
fix: Throw `new Error(…)`, or a subclass.
script: {kind: throw_statement, regex: throw, has: {any: [{kind: string}, {kind: template_string}, {kind: object}]}}
bad: [{path: a.js, text: "throw 'broken'"}]
good: [{path: a.js, text: "throw new Error('broken')"}]
