version: 1
vaults:
  - path: ~/vault
    alias: personal
settings: {history_days: 36500, agent: codex, judge_seconds: 60, daily_tokens: 500000}
projects:
  - {match: shop, contexts: ['client:acme'], judge: true, learn: false}
