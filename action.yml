# The action that a game's repository uses; docs/guides/experiments.md describes it.
# NEVER RUN ON GITHUB. It passes actionlint, and tests/cli/test_action.c runs play.sh.
#
# Inputs reach the shell only through the environment, so that none can be taken for a command.
name: sagasim
description: Plays a narrative game, checks its expectations, and says what a pull request changes
inputs:
  game:
    description: The game's folder or script, or an experiment file
    default: .
  games:
    description: How many games to play, if not the experiment's number or 10,000
    default: ''
  base:
    description: The commit to compare with, if not the pull request's base
    default: ''
  artifact:
    description: The name that the report is uploaded under
    default: sagasim-report
outputs:
  folder:
    description: Holds report.html, results.h5, expectations.xml and, after a comparison, changes.html
    value: ${{ steps.prepare.outputs.folder }}
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action/prepare.sh"
    - id: restore
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/sagasim-bin
        key: ${{ steps.prepare.outputs.key }}
    - if: steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: |
        make -C "$GITHUB_ACTION_PATH" BUILD="$RUNNER_TEMP/sagasim-build" CFLAGS=-O2
        install -D "$RUNNER_TEMP/sagasim-build/sagasim" "$RUNNER_TEMP/sagasim-bin/sagasim"
    # It is saved now, since a game that fails would otherwise keep it from being saved at all.
    - if: steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/sagasim-bin
        key: ${{ steps.prepare.outputs.key }}
    - shell: bash
      env:
        SAGASIM: ${{ runner.temp }}/sagasim-bin/sagasim
        GAME: ${{ inputs.game }}
        GAMES: ${{ inputs.games }}
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        FOLDER: ${{ steps.prepare.outputs.folder }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/play.sh"
    - if: ${{ !cancelled() && steps.prepare.outputs.folder != '' }}
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.folder }}
        if-no-files-found: ignore
