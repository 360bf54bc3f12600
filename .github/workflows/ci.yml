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

defaults:
  run:
    shell: bash

jobs:
  # The tests hold the ground to its pinned digests, so this also proves the same bits on each system.
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        rust: [stable]
        include:
          - os: ubuntu-latest
            rust: "1.94"
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install ${{ matrix.rust }} --no-self-update --profile minimal --component rustfmt
      - run: rustup default ${{ matrix.rust }}
      # Third-party crates, by the job, the system, the compiler and Cargo.lock.
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --workspace --all-features --no-fail-fast
      - run: cargo run --locked --all-features --bin seamkit -- build examples/worlds/island.toml

  # Lints, the tutorial, and the readers and browser that we did not make.
  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: rustup toolchain install stable --no-self-update && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # Each plugin and the ES module in its real host, the exports in Godot and Blender, and the viewer in Chromium.
  engines:
    strategy:
      fail-fast: false
      matrix:
        part: [c, godot, bevy, module, imports, viewer]
    runs-on: ubuntu-latest
    # Godot is taken from Debian's own packages.
    container: rust:1-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: "24"
      - run: apt-get update -qq && apt-get install -qq --yes python3.11-venv
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
        with:
          key: ${{ matrix.part }}
          workspaces: ${{ contains('module imports viewer', matrix.part) && '.' || format('engines/{0}', matrix.part) }}
      - run: .ci/engines ${{ matrix.part }}

  platforms:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --no-self-update && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo build --locked --package seamkit-digests
      - run: .ci/platforms target/debug/seamkit-digests

  install:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --no-self-update && rustup default stable
      - run: .ci/install
