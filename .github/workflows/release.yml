# Builds and tests the wheels and the Windows zip. For a tag, it attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=3"
      - run: python -m cibuildwheel --config-file .github/cibuildwheel.toml --output-dir dist
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl

  zip:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: make dist ONLY="zip sdist"
      - uses: actions/upload-artifact@v4
        with:
          name: zip
          path: |
            dist/*.zip
            dist/*.tar.gz

  test-zip:
    needs: zip
    runs-on: windows-2025
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/download-artifact@v5
        with:
          name: zip
          path: dist
      - name: Run the tests with the zip's own Python
        shell: pwsh
        run: |
          Expand-Archive (Get-Item dist/*.zip) $env:RUNNER_TEMP/unpacked
          $root = (Get-Item $env:RUNNER_TEMP/unpacked/*).FullName
          python -m pip install --target "$root\runtime\packages" hypothesis pexpect pytest
          $env:HENKA_PROGRAM = "$root\henka"
          & "$root\runtime\python.exe" -m pytest tests/engine/searching tests/protocol tests/platforms/test_product.py

  release:
    if: github.ref_type == 'tag'
    needs: [wheels, test-zip]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Attach the files to the tag's release, which is a draft if there is none yet
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
