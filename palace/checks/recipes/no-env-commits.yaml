about: forbids committing `.env` files and private keys
fix: Leave it out of the commit, and list it in `.gitignore`.
except: ["*.example", "*.sample", "*.template", "*.dist", ".env.test"]
checks:
  - {check: path, actions: [stage], forbid: [.env, ".env.*", id_rsa, id_ed25519]}
bad: [{path: .env.local}]
good: [{path: .env.example}]
