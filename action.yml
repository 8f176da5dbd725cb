name: Palace
description: Check a pull request's changes and commit messages against the project's rules.
inputs:
  vault:
    description: A checked-out vault. By default, the folders that .palace/project.yaml names.
    default: ""
  base:
    description: The branch to compare with.
    default: ${{ github.base_ref || github.event.repository.default_branch }}
runs:
  using: composite
  steps:
    - name: Fetch the history that the comparison needs
      shell: bash
      env:
        BASE: ${{ inputs.base }}
      run: |
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" "$(git rev-parse HEAD)"
        fi
    - name: Install Palace from this action's own folder
      shell: bash
      run: pipx install --quiet --force "$GITHUB_ACTION_PATH"
    - name: Check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        VAULT: ${{ inputs.vault }}
      run: palace check --diff "origin/$BASE" --commits --format github ${VAULT:+--vault "$VAULT"}
