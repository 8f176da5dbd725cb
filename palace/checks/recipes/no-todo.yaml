about: forbids TODO and FIXME comments
fix: Do it now, or leave it out and tell the user.
checks:
  - {check: syntax, comments: ['\b(?:TODO|FIXME)\b']}
bad: [{path: a.py, text: "# TODO: later"}, {path: a.go, text: "package a // FIXME"}]
good: [{path: a.go, text: "package a\nvar c = context.TODO()"}]
