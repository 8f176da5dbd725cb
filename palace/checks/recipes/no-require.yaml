about: forbids CommonJS `require`
fix: Use an `import` statement.
except: ["*.cjs", "*.cts"]
script: {pattern: require($$$)}
bad: [{path: a.js, text: "const fs = require('fs')"}]
good: [{path: a.cjs, text: "const fs = require('fs')"}, {path: a.ts, text: "require.resolve('a')"}]
