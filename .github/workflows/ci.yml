name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.1-devel-ubuntu24.04
    timeout-minutes: 90
    steps:
      - name: Install what the next steps need
        run: apt-get update -q && apt-get install -qy bzip2 ca-certificates curl git
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the released programs come from the history
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run every check
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
