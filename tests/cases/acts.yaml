# A ban means the act: each pattern, with lines that break it and lines that do not.

- title: a separator that is part of the ban
  forbid: git checkout --
  breaks: [git checkout -- a.py, git checkout HEAD -- a.py, git checkout .]
  passes: [git checkout main, git checkout -b topic]
- title: one flag for two
  forbid: git branch -D
  breaks: [git branch -D a, git branch --delete --force a, git branch -df a]
  passes: [git branch -d a, git branch --list -- -D]
- title: settings that skip hooks
  forbid: git commit --no-verify
  breaks: [git commit -nm a, git -c core.hooksPath=/dev/null commit -m a, HUSKY=0 git commit -m a, env LEFTHOOK=0 git commit]
  passes: [git -c user.name=a commit -m a, HUSKY=1 git commit -m a]
- title: an allowed flag beside a banned one
  forbid: git push --force
  allow: git push --force-with-lease
  breaks: [git push -f --force-with-lease, git push origin +main, git push --mirror]
  passes: [git push --force-with-lease]
- title: forms that only read
  forbid: [git tag, git stash, git config, git remote, crontab, npm version]
  breaks: [git tag v1, git tag -d v1, git stash, git config user.name a, git config --unset a.b, git remote add a b, crontab -r, npm version patch]
  passes: [git tag, git tag -l 'v*', git tag --contains HEAD, git stash list, git config user.name, git remote -v, crontab -l, npm version]
- title: a reading form that the ban names
  forbid: [git stash list, pip -V]
  breaks: [git stash list, pip -V]
  passes: [git stash]
- title: asking a program about itself
  forbid: [pip, npm, pytest]
  breaks: [pip list, pytest -v, pip -v install a]
  passes: [pip -V, pip --version, npm -v, npm help, pip install --help]
- title: unstaging keeps the work
  forbid: git restore .
  breaks: [git restore ., git restore -SW .]
  passes: [git restore --staged ., git restore -S .]
- title: launchers
  forbid: terraform apply
  breaks:
    - rtk terraform apply
    - rtk proxy terraform apply
    - mise x terraform@1 -- terraform apply
    - direnv exec . terraform apply
    - aws-vault exec prod --no-session -- terraform apply
    - doppler run -c prd -- sudo -E terraform apply
    - nix develop .#ops --command terraform apply
    - nix-shell -p terraform --run 'terraform apply'
    - asdf exec terraform apply
    - uv --directory ops run --with a terraform apply
    - flock /tmp/lock terraform apply
    - pnpm -r --filter api exec terraform apply
    - yarn workspace api exec terraform apply
  passes: [mise exec -- terraform plan, mise install terraform apply, rtk grep terraform apply, op item get terraform apply]
- title: the spellings of a package script
  forbid: [pnpm dev, bun run test, npm install]
  breaks: [pnpm run dev, pnpm --filter web dev, nr dev, node --run dev, bun run test, npm i]
  passes: [pnpm add dev, bun test, npm run install, yarn dev, pnpm dev:docs]
- title: what the shell really runs
  forbid: [pip install, "* --insecure"]
  breaks:
    - 'pip install x; grep \"a|b\"'
    - x=${A:-$(pip install x)}
    - a=( $(pip install x) )
    - echo $(( $(pip install x) + 1 ))
    - C='pip install'; $C x
    - "cat <<EOF\n`pip install x`\nEOF"
  passes: ["cat <<'EOF'\n  EOF\npip install x\nEOF", "P=pip; (P=echo; $P install x)"]
- title: a script under a manager that is banned as such
  forbid: [npm run, npm test, yarn]
  breaks: [npm test, npm run build, yarn test]
  passes: [nr test, node --run test, pnpm test]
