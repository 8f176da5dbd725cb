about: forbids emoji in commit messages
fix: Say it in words.
checks:
  - {check: commit, forbid: ['\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F']}
bad: [✨ Add a cart]
good: ["Map a → b (#12)"]
