name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    # Debian 12 is the system that the tests are known to pass on.
    container: debian:12
    timeout-minutes: 45
    env:
      LANG: C.UTF-8
      MAKEFLAGS: -j4
    steps:
      - uses: actions/checkout@v4
      # These are optional: without them, a few tests skip.
      - run: apt-get update && apt-get install -y --no-install-recommends libclblast1 oclgrind
      - run: tools/test

  # These machines may have no OpenCL device. The job then shows that the package installs and loads,
  # and the tests that need a device skip.
  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - run: install.packages(c("cli", "testthat", "withr", "processx", "bit64", "future", "mirai"))
        shell: Rscript {0}
      - run: R CMD INSTALL .
        shell: bash
      - run: ropencl::cl_sitrep()
        shell: Rscript {0}
      - run: Rscript tools/test.R --quick
        shell: bash
