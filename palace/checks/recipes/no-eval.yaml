about: forbids running text as code
fix: Parse the text as data, or call the function itself.
checks:
  - {check: syntax, language: [python], calls: [eval, exec]}
  - {check: syntax, language: [javascript, typescript], forbid: [eval($$$), new Function($$$)]}
bad: [{path: a.py, text: "eval(text)"}, {path: a.js, text: "new Function(text)"}]
good: [{path: a.py, text: "model.eval()"}, {path: a.js, text: "pattern.exec(text)"}]
