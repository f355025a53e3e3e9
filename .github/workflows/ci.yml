name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Allow the user namespaces that the sandbox and the Hermes tests need
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Tests, linters, smoke job and install check
        run: .ci/run
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: smoke
          path: build/smoke
