name: onnxlint
description: Lints ONNX models, and shows what a pull request changes in them.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Models and folders, one a line.
    default: .
  checkout-path:
    description: The `path` that actions/checkout was given. Needed only if neither the workspace nor `paths` shows which checkout is meant.
    default: ""
  base:
    description: The revision to compare with. The default is what a pull request or a merge queue merges into.
    default: ""
  diff:
    description: If there is a base, show how the models differ from it, and fail on a breaking change.
    default: "true"
  changed-only:
    description: If there is a base, lint only the models that differ from it.
    default: "false"
  new-findings-only:
    description: If there is a base, fail only on breaking changes and on findings that the base does not have, in one report.
    default: "false"
  fail-on:
    description: The least severity that fails the step (error, warning, note or never). The default is the configuration's.
    default: ""
  config:
    description: The configuration file, if it is not at the root. Plugins that it names are run.
    default: ""
  trust-plugins:
    description: Run the plugins that the repository's configuration names.
    default: "false"
  baseline:
    description: A file of accepted findings, as `onnxlint baseline` writes it.
    default: ""
  sarif:
    description: A file to write a SARIF report to, from the workspace.
    default: ""
  arguments:
    description: Further arguments of `onnxlint check`, one a line. With new-findings-only they go to `onnxlint diff --check` too.
    default: ""
  diff-arguments:
    description: Further arguments of `onnxlint diff`, one a line.
    default: ""
  wheel:
    description: The path or URL of the wheel to install. Without one, onnxlint is taken from PATH, or else built and cached.
    default: ""
  wheels:
    description: A folder, or the URL of one such as a release's, with the wheels of this version. The runner's own is installed, and onnxlint is built only if there is none.
    default: ""

outputs:
  exit-code:
    description: 0 for a pass, 1 for findings or a breaking change, 2 if something could not be checked.
    value: ${{ steps.check.outputs.exit-code || '2' }}
  markdown:
    description: A file that holds as much of the step summary as fits in a comment.
    value: ${{ steps.check.outputs.markdown || steps.install.outputs.markdown }}

# Inputs reach the scripts as variables only: an expression inside `run` would be pasted into the code.
runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/integrations/github/install.sh" plan
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_WHEELS: ${{ inputs.wheels }}
    - id: cache
      if: steps.plan.outputs.from == 'source'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.wheels }}
        key: ${{ steps.plan.outputs.key }}
    - id: install
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/integrations/github/install.sh" "$FROM"
      env:
        FROM: ${{ steps.plan.outputs.from }}
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_WHEELS: ${{ inputs.wheels }}
    # Saved here and not at the job's end, which a failed check would skip.
    - if: steps.install.outputs.built == 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.wheels }}
        key: ${{ steps.plan.outputs.key }}
    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/integrations/github/check.sh"
      env:
        PROGRAM: ${{ steps.install.outputs.program }}
        EVENT_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHECKOUT_PATH: ${{ inputs.checkout-path }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_CHANGED_ONLY: ${{ inputs.changed-only }}
        INPUT_NEW_FINDINGS_ONLY: ${{ inputs.new-findings-only }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TRUST_PLUGINS: ${{ inputs.trust-plugins }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
        INPUT_DIFF_ARGUMENTS: ${{ inputs.diff-arguments }}
