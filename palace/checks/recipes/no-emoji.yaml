about: forbids emoji in files
fix: Say it in words.
checks:
  - {check: text, forbid: ['\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F']}
bad: [{path: a.py, text: "log('done 🎉')"}]
good: [{path: a.md, text: "© 2020, a → b, ✓"}]
