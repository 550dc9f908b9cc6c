# Builds every package on Linux, tests each on its own system, and attaches them to a draft release. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        platform: [manylinux_2_28_x86_64, manylinux_2_28_aarch64, win_amd64, macosx_13_0_arm64, macosx_13_0_x86_64]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ./dev package --platform ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist/
          if-no-files-found: error

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: manylinux_2_28_x86_64, runner: ubuntu-24.04 }
          - { platform: manylinux_2_28_aarch64, runner: ubuntu-24.04-arm }
          - { platform: win_amd64, runner: windows-2025 }
          - { platform: macosx_13_0_arm64, runner: macos-15 }
          - { platform: macosx_13_0_x86_64, runner: macos-15-intel }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          name: ${{ matrix.platform }}
          path: dist/
      - run: ./dev test-platform ${{ matrix.platform }} --no-build
      - name: Lint with the action, from the wheel
        uses: ./
        with:
          wheels: dist
          paths: examples/fusion/good.onnx

  sanitize:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: ./dev sanitize

  release:
    needs: [test, sanitize]
    if: github.ref_type == 'tag'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist/
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag dist/*
        env:
          GH_TOKEN: ${{ github.token }}
