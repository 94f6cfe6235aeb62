name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: pipx install ruff && pipx install mypy
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/huggingface
          key: models-${{ hashFiles('src/models/catalog.rs') }}
      - run: .ci/run

  build:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, os: ubuntu-22.04, features: "" }
          - { name: macos-arm64-metal, os: macos-15, features: metal }
          - { name: windows-x86_64, os: windows-2025, features: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo install --locked --path . --root dist --no-track --features "${{ matrix.features }}"
      - run: dist/bin/crossexam replay free-buses --plain && dist/bin/crossexam man > dist/crossexam.1
      - run: cp README.md LICENSE dist && tar -czf crossexam-${{ matrix.name }}.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: crossexam-${{ matrix.name }}
          path: crossexam-${{ matrix.name }}.tar.gz

  build-cuda:
    needs: check
    strategy:
      fail-fast: false
      matrix:
        # The quantised kernels are machine code, which runs on one generation of cards only. See docs/gpu.md.
        capability: [80, 90, 100, 120]
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/build-cuda ${{ matrix.capability }}
      - uses: actions/upload-artifact@v4
        with:
          name: crossexam-linux-x86_64-cuda-sm${{ matrix.capability }}
          path: target/crossexam-linux-x86_64-cuda-sm${{ matrix.capability }}.tar.gz
