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
          - { name: linux-x86_64-cuda, os: ubuntu-22.04, features: cuda, container: "nvidia/cuda:13.0.0-devel-ubuntu22.04" }
          - { name: macos-arm64-metal, os: macos-15, features: metal }
          - { name: windows-x86_64, os: windows-2025, features: "" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # The runner has no GPU to ask. Newer cards run kernels built for this one.
      CUDA_COMPUTE_CAP: "80"
    defaults:
      run:
        shell: bash
    steps:
      - if: matrix.container
        run: |
          apt-get update && apt-get install -y curl git
          curl --proto =https -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo install --locked --path . --root dist --no-track --features "${{ matrix.features }}"
      # The CUDA binary needs a driver to start.
      - if: matrix.features != 'cuda'
        run: dist/bin/crossexam replay free-buses --plain && dist/bin/crossexam man > dist/crossexam.1
      - run: cp README.md LICENSE dist && tar -czf crossexam-${{ matrix.name }}.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: crossexam-${{ matrix.name }}
          path: crossexam-${{ matrix.name }}.tar.gz
