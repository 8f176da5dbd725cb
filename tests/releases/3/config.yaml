version: 1
vaults:
  - path: ~/vault
    alias: personal
settings: {history_days: 36500}
projects:
  - {match: shop, contexts: ['client:acme']}
