about: forbids private keys and well-known kinds of token in files
fix: Read the secret from the environment, and keep it out of the file.
except: [".env", ".env.*"]
checks:
  - check: text
    forbid:
      - '-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[A-Za-z0-9+/]{40}'
      - '\b(?:gh[pousr]_|github_pat_|glpat-|xox[bp]-|sk-(?:ant|proj)-|sk_live_)(?![\w-]*(?i:xxxx|example|0000))(?=[\w-]*\d)[\w-]{30,}'
      - '\bAKIA(?!\w*EXAMPLE)[A-Z0-9]{16}\b'
bad: [{path: a.py, text: "key = 'AKIA\x51W3RT5Y7U9P2S4D6'"}]
good: [{path: a.py, text: "key = os.environ['AWS_KEY']  # such as AKIAIOSFODNN7EXAMPLE"}]
