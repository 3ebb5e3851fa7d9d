name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  # All tests, on the Debian that .ci/run names its packages for. The sandbox and the harness tests need namespaces.
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: node:20-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  # The other tests need GNU's tools, so each system builds Vouch, installs it, and takes it through its main job.
  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm ci
      - run: npm install -g "./$(npm pack --silent)"
      - run: node test/release/smoke.mjs "$(npm root -g)/vouch-ledger/dist/vouch.cjs"
