- id: palace
  name: Palace standards
  entry: palace check --hook --staged --
  language: python
  require_serial: true
  always_run: true
  stages: [pre-commit]
- id: palace-commit-message
  name: Palace commit message
  entry: palace check --hook --commit-message-file
  language: python
  stages: [commit-msg]
