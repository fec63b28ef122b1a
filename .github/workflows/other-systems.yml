# The commands of docs/installing.md, and then the main job. This has never been run.
name: macOS and Windows

on: workflow_dispatch

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - runner: macos-latest
            preset: conda
            window: build-conda/bin/icd-explorer.app/Contents/MacOS/icd-explorer
          - runner: windows-latest
            preset: windows
            window: build-conda/bin/icd-explorer.exe
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash -el {0} # A login shell activates the environment.
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          init-shell: bash
      - run: cmake --preset ${{ matrix.preset }} && cmake --build --preset ${{ matrix.preset }}
      - name: Distil, predict and report, in a folder with a space and an accent
        run: |
          mkdir "my résults"
          build-conda/bin/icd distill examples/orchard.csv --out "my résults/points.csv"
          build-conda/bin/icd predict "my résults/points.csv" examples/orchard.csv --out "my résults/predictions.xlsx"
          build-conda/bin/icd compare examples/orchard.csv --points 30 --steps 30 --learners distilled,xgboost
          ${{ matrix.window }} examples/orchard.csv --report "my résults/report.html" --screenshot "my résults/window.png"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: my résults
