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
          - { name: linux-arm64, os: ubuntu-22.04-arm, features: "" }
          - { name: macos-arm64-metal, os: macos-15, features: metal }
          - { name: macos-x86_64, os: macos-15-intel, features: "" }
          - { name: windows-x86_64, os: windows-2025, features: "" }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo install --locked --path . --root built --no-track --features "${{ matrix.features }}"
        env:
          CARGO_PROFILE_RELEASE_STRIP: "true"
          # Windows has no Visual C++ runtime until something installs one.
          CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      - run: scripts/pack built/bin/crossexam* ${{ matrix.name }} dist
      - uses: actions/upload-artifact@v4
        with:
          name: crossexam-${{ matrix.name }}
          path: dist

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
          path: target/crossexam-linux-x86_64-cuda-sm${{ matrix.capability }}.tar.xz

  # It publishes what the jobs above built, so that the Metal and CUDA builds come with the rest.
  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [build, build-cuda]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - name: The tag is the crate's version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Give the install scripts this release's address
        run: |
          address=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME
          for script in install.sh install.ps1; do
            sed "s|@RELEASE@|$address|" "scripts/$script" >"dist/$script"
          done
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
