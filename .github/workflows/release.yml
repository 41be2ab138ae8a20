# A tag such as v0.2.0 makes a release with a package for each system, and publishes the page.
# Run by hand, even on a tag, it only builds them.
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

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  version:
    name: Compare the tag with the version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - if: github.ref_type == 'tag'
        run: |
          version=$(python3 -c 'import tomllib; print(tomllib.load(open("Cargo.toml", "rb"))["package"]["version"])')
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but Cargo.toml has the version $version."
            exit 1
          fi

  address:
    name: Find the page's address
    runs-on: ubuntu-24.04
    permissions:
      pages: read
    outputs:
      page: ${{ steps.pages.outputs.base_url }}/
    steps:
      - id: pages
        uses: actions/configure-pages@v5

  package:
    name: Package on ${{ matrix.runner }}
    needs: [version, address]
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
        include:
          # A Linux program runs only where the C library is at least as new as the one it was built with.
          - runner: ubuntu-24.04
            container: buildpack-deps:jammy
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      # "Copy link" on the desktop points here.
      LIFELIKE_PAGE: ${{ needs.address.outputs.page }}
    steps:
      # Some tests compare stored files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - if: matrix.container
        run: |
          apt-get update && apt-get install -y python3 python-is-python3
          curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo test --locked --no-default-features
      - run: python packaging/build
      - uses: actions/upload-artifact@v4
        with:
          name: package-${{ matrix.runner }}
          path: target/packages/*
          if-no-files-found: error

  page:
    name: Build the page
    needs: version
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown
      - name: Install Binaryen, which keeps the download under 7 MB
        run: '"$CONDA/bin/conda" create --yes --prefix "$RUNNER_TEMP/binaryen" --override-channels --channel conda-forge binaryen'
      - run: PATH=$RUNNER_TEMP/binaryen/bin:$PATH web/build
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  publish:
    name: Publish the release and the page
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [package, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: package-*
          merge-multiple: true
          path: packages
      - id: deployment
        uses: actions/deploy-pages@v4
      - run: gh release create "$GITHUB_REF_NAME" packages/* --verify-tag --generate-notes
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
