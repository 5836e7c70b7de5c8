name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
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
