about: forbids a commit subject that opens with "added", "fixes", "updating" and the like
fix: Write the subject as an order, as in "Add a cart".
checks:
  - check: commit
    forbid:
      - '(?i)\A(?:[\w-]+(?:\([^)]*\))?!?: +)?(?:add|fix|updat|remov|chang|implement|refactor|renam|mov|improv|creat|delet|bump|introduc|correct|handl|replac|clean|adjust|resolv|prevent|allow|enabl|disabl|extract|upgrad)(?:ed|es|s|ing) (?!(?:for|to|in|and)\b)'
bad: [Added a cart, "fix(cart): fixes the total"]
good: [Add a cart, "fix: address the total", Fixture for the cart]
