about: forbids crediting an AI tool in a commit or a pull request
fix: Take out the line that credits the tool.
parameters: {names: [Claude, Anthropic, Copilot, Cursor, Codex, OpenAI, ChatGPT, Gemini, Windsurf, Aider, AI]}
checks:
  - check: commit
    forbid: &credit
      - '(?i)^co-authored-by: *(?:github |google )?(?:$names)(?: (?:code|opus|sonnet|haiku|agent|assistant|cli)\b.*)?(?:\[bot\])? *(?:<|$|\()'
      - '(?i)^\W*(?:generated|written|created|made) (?:with|by|using) \W*(?:github )?(?:$names)\b'
  - {check: pr, field: body, forbid: *credit}
bad: ["Fix it\n\nCo-Authored-By: Claude <noreply@example.com>", "Fix it\n\n🤖 Generated with [Claude Code]"]
good: ["Add the Claude model\n\nCo-authored-by: Claude Martin <c@example.com>"]
