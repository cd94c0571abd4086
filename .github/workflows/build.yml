# Builds and tests on Linux, Windows and macOS, and attaches the packages to a published release.
# NEVER RUN ON GITHUB. It passes actionlint. Nothing has been run on macOS or on Windows itself, so
# expect those jobs to find something.
name: Build
on:
  push:
    branches: [main]
  pull_request:
  release:
    types: [published]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    # Without an init, processes that the tests have killed would linger as zombies.
    container: {image: 'debian:12', options: --init}
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v6
      - run: WERROR=1 make deps test
      - run: make deps deb
      - run: sh .github/digests.sh build/sagasim build/linux-results
      - uses: actions/upload-artifact@v6
        with: {name: linux-results, path: build/linux-results, if-no-files-found: error}
      - uses: actions/upload-artifact@v6
        with: {name: package-linux, path: build/sagasim_*.deb, if-no-files-found: error}

  windows-build:
    runs-on: ubuntu-latest
    container: {image: 'debian:12', options: --init}
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v6
      # Wine refuses a home folder that another user owns, as the runner's is.
      - run: |
          echo "WINEPREFIX=$(mktemp -d)" >>"$GITHUB_ENV"
          echo "XDG_CACHE_HOME=/var/cache" >>"$GITHUB_ENV"
      - uses: actions/cache@v5
        with:
          path: /var/cache/sagasim
          key: windows-libraries-${{ hashFiles('packaging/windows/**') }}
      - run: make deps windows
      - uses: actions/upload-artifact@v6
        with: {name: package-windows, path: build/sagasim-*-windows.zip, if-no-files-found: error}

  windows:
    needs: [linux, windows-build]
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      # The script needs its own line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
        with: {sparse-checkout: ".github\nscenes/games\nscenes/starter"}
      - uses: actions/download-artifact@v7
        with: {name: package-windows, path: build}
      - uses: actions/download-artifact@v7
        with: {name: linux-results, path: build/linux-results}
      - name: Hold sagasim.exe to Linux's digests, and write a report
        run: |
          unzip -q build/sagasim-*-windows.zip -d build/unzipped
          program=$(find build/unzipped -name sagasim.exe)
          sh .github/digests.sh "$program" build/windows-results build/linux-results
          "$program" init 'build/Zoë and the ferry'
          "$program" 'build\Zoë and the ferry'
          test -s 'build/Zoë and the ferry.html'

  macos:
    needs: linux
    runs-on: macos-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - name: Install the compiler and the libraries
        run: |
          brew install make llvm libomp pkgconf glib jansson libyaml expat libdeflate hdf5 \
            gnuplot graphviz cmocka coreutils
          brew=$(brew --prefix)
          echo "$brew/opt/make/libexec/gnubin" >>"$GITHUB_PATH"
          {
            echo "CC=$brew/opt/llvm/bin/clang"
            echo "PKG_CONFIG_PATH=$brew/opt/expat/lib/pkgconfig"
            echo "CPATH=$brew/opt/libomp/include:$brew/include"
            echo "LIBRARY_PATH=$brew/opt/libomp/lib:$brew/lib"
          } >>"$GITHUB_ENV"
      - run: make
      - uses: actions/download-artifact@v7
        with: {name: linux-results, path: build/linux-results}
      - run: sh .github/digests.sh build/sagasim build/macos-results build/linux-results
      - run: make test
      - name: Pack it, for a Mac with the same Homebrew libraries
        run: |
          name=sagasim-$(build/sagasim --version | cut -d ' ' -f 2)-macos-$(uname -m)
          make install PREFIX="$PWD/build/$name"
          tar -C build -czf "build/$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v6
        with: {name: package-macos, path: build/sagasim-*-macos-*.tar.gz, if-no-files-found: error}

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - id: sagasim
        uses: ./
        with: {game: scenes/games/tide-ink, games: 2000}
      - env:
          FOLDER: ${{ steps.sagasim.outputs.folder }}
        run: test -s "$FOLDER/report.html"

  # A failure on macOS leaves its package out, and holds back no other.
  release:
    needs: [linux, windows, macos]
    if: ${{ !cancelled() && github.event_name == 'release' && needs.windows.result == 'success' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: {pattern: package-*, merge-multiple: true, path: packages}
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          TAG: ${{ github.event.release.tag_name }}
        run: gh release upload --clobber -- "$TAG" packages/*
