name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TARGET_DIR: ${{ github.workspace }}/target

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100 && rustup component add clippy rustfmt && rustup target add wasm32-unknown-unknown
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - run: scripts/check-package

  web:
    if: github.ref == 'refs/heads/main'
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100 && rustup target add wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - run: scripts/web build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - id: deploy
        uses: actions/deploy-pages@v5

  program:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: check
    strategy:
      matrix:
        include:
          # The oldest runner in full support, since the program needs its glibc or a later one.
          - { os: ubuntu-24.04, name: linux-x86_64, program: fray }
          - { os: macos-latest, name: macos-aarch64, program: fray }
          - { os: windows-latest, name: windows-x86_64, program: fray.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup default 1.100
      - run: scripts/setup play
      - run: cargo build --release --locked
      - run: |
          mkdir fray
          cp target/release/${{ matrix.program }} LICENSE-* README.md assets/CREDITS.md assets/fonts/*OFL.txt fray
          tar -czf fray-${{ matrix.name }}.tar.gz fray
      - uses: actions/upload-artifact@v7
        with:
          name: fray-${{ matrix.name }}
          path: fray-${{ matrix.name }}.tar.gz

  release:
    needs: program
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: fray-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" fray-*.tar.gz --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
