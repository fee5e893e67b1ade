# For .github/workflows/. The runner must have gclens on its PATH.
name: gclens
on: [push, pull_request]
permissions:
  contents: read
  security-events: write
jobs:
  gclens:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y libgc-dev libdw1
      - run: gclens run -o - -o gclens.sarif -- make check
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: gclens.sarif
