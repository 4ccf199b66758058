name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      # The snapshots hold this compiler's messages.
      - run: rustup toolchain install 1.95 --profile default --no-self-update
      - run: rustup default 1.95
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked
      - run: .ci/installations
        if: runner.os == 'Linux'
  ignored-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: rustup default 1.95
      # These tests need Chrome, which the runner has, actionlint, strace and root.
      - run: sudo apt-get update && sudo apt-get install -y strace
      - run: go install github.com/rhysd/actionlint/cmd/actionlint@latest
      - run: sudo env "PATH=$PATH:$HOME/go/bin" "RUSTUP_HOME=$HOME/.rustup" cargo test --locked --test suite -- --ignored
