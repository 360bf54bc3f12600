# Builds the release files. A tag also gets a draft release that holds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest system, since a program needs the C library that it was built on or a later one.
          - { os: ubuntu-22.04, system: linux-x86_64 }
          - { os: macos-latest, system: macos-aarch64 }
          - { os: macos-15-intel, system: macos-x86_64 }
          - { os: windows-latest, system: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install stable --no-self-update --profile minimal && rustup default stable
      - run: .ci/release build ${{ matrix.system }} dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.system }}
          path: dist
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: .ci/release gather dist
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: dist
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --notes "See CHANGELOG.md." dist/*
        env:
          GH_TOKEN: ${{ github.token }}
