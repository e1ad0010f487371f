name: Test and release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  WHITHER_OFFLINE: "1"

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - run: .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An older Ubuntu, so that the program runs on an older C library.
          - { system: ubuntu-22.04, name: linux-x86_64, program: whither }
          - { system: macos-15, name: macos-arm64, program: whither }
          - { system: windows-2022, name: windows-x86_64, program: whither.exe }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      FOLDER: whither-${{ matrix.name }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --locked
      - run: cargo build --locked --release
      - name: Pack the program with its manual and licences
        run: |
          mkdir -p "$FOLDER/licences"
          cp -r "target/release/$PROGRAM" README.md CHANGELOG.md LICENSE docs "$FOLDER"
          cp assets/*/*LICENSE.txt sample-data/*LICENSE.txt "$FOLDER/licences"
          "$FOLDER/$PROGRAM" places sample:city
          tar -czf "$FOLDER.tar.gz" "$FOLDER"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.FOLDER }}
          path: ${{ env.FOLDER }}.tar.gz

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [check, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: packed
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" packed/* --draft --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
