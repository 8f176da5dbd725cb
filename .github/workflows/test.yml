name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            run: .ci/run
          - os: macos-latest
            run: make test
          - os: windows-latest
            run: pip install '.[dev]' && pytest -n auto -q @tests/windows/tests.txt
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - shell: bash
        run: ${{ matrix.run }}
