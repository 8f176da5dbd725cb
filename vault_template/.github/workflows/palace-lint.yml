# Set the repository variable PALACE_SOURCE to what pip should install Palace from, such as git+https://….
name: Palace lint
on: pull_request
permissions:
  contents: read
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14"
      - run: pip install "${PALACE_SOURCE:?Set the repository variable PALACE_SOURCE}"
        env:
          PALACE_SOURCE: ${{ vars.PALACE_SOURCE }}
      - run: palace lint --vault . --format github
