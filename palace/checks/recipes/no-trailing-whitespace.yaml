about: forbids spaces at the end of a line of code
fix: Remove the spaces at the end of the line.
paths: [$code]
checks:
  - {check: text, forbid: ['(?<![ \t])[ \t]++$']}
bad: [{path: a.py, text: "a = 1 \n"}]
good: [{path: a.py, text: "a = 1\n"}, {path: a.md, text: "A break  \n"}]
