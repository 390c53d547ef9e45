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
  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pipx run build
      - name: The tag matches the version
        if: github.ref_type == 'tag'
        run: test -f "dist/captioner-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*

  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, name: linux-x86_64, program: dist/captioner/captioner }
          - { runner: windows-2022, name: windows-x86_64, program: dist/captioner/captioner.exe }
          - { runner: macos-14, name: macos-arm64, program: dist/Captioner.app/Contents/MacOS/captioner }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      NAME: captioner-${{ matrix.name }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install system libraries and torch without CUDA
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ffmpeg libegl1 libportaudio2 libpulse0 libxcb-cursor0 libxcb-icccm4 \
            libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
          python -m pip install --no-deps --index-url https://download.pytorch.org/whl/cpu torch
      - run: python -m pip install ".[all]" pyinstaller
      - run: python -m PyInstaller packaging/captioner.spec
      - name: The bundle captions the sample
        run: |
          "$PROGRAM" doctor
          "$PROGRAM" transcribe resources/captioner_resources/sample/sample.opus --model whisper-tiny -o sample.srt
          grep -q -e '-->' sample.srt
      - name: Pack it
        run: |
          mkdir release
          case "$RUNNER_OS" in
            Linux) tar -C dist -czf "release/$NAME.tar.gz" captioner ;;
            Windows) 7z a "release/$NAME.zip" ./dist/captioner ;;
            macOS) ditto -c -k --keepParent dist/Captioner.app "release/$NAME.zip" ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: release/*

  draft:
    if: github.ref_type == 'tag'
    needs: [wheel, bundle]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Draft the release
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- captioner* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
