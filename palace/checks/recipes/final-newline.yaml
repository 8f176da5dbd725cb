about: requires a newline at the end of each file
fix: End the file with a newline.
except: ["*.svg", "*.snap", "*.min.*", "*.map", "*.ipynb", testdata/, fixtures/]
checks:
  - {check: text, forbid: ['(?<=[^\n])\Z']}
bad: [{path: a.md, text: "The end."}]
good: [{path: a.md, text: "The end.\n"}, {path: __init__.py, text: ""}]
