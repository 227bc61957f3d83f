name: earbench gate
description: Fails the job if a build's speech is worse than its baseline's.

inputs:
  references:
    description: The folder of clean speech.
    required: true
  before:
    description: The folder of the baseline's output.
    required: true
  after:
    description: The folder of this build's output.
    required: true
  policy:
    description: A TOML file of measures, margins and floors.
    default: ""
  junit:
    description: Where to write the JUnit report.
    default: earbench-gate.xml
  undecided:
    description: Whether an undecided verdict should `fail` the job or only `warn`.
    default: fail

outputs:
  verdict:
    description: pass, regression or undecided. Empty if earbench could not run.
    value: ${{ steps.gate.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Install earbench
      shell: bash
      run: |
        python=python3 bin=bin
        if [ "$RUNNER_OS" = Windows ]; then python=python bin=Scripts; fi
        "$python" -m venv "$RUNNER_TEMP/earbench"
        "$RUNNER_TEMP/earbench/$bin/pip" install --quiet "$GITHUB_ACTION_PATH/../..[media]"

    - name: Compare the builds
      id: gate
      shell: bash
      # Through variables, so that no input is read as shell code.
      env:
        REFERENCES: ${{ inputs.references }}
        BEFORE: ${{ inputs.before }}
        AFTER: ${{ inputs.after }}
        POLICY: ${{ inputs.policy }}
        JUNIT: ${{ inputs.junit }}
        UNDECIDED: ${{ inputs.undecided }}
      run: |
        report="$RUNNER_TEMP/earbench-gate.md"
        rm -f "$report"
        status=0 bin=bin
        if [ "$RUNNER_OS" = Windows ]; then bin=Scripts; fi
        "$RUNNER_TEMP/earbench/$bin/earbench" gate ${POLICY:+--policy "$POLICY"} \
          --junit "$JUNIT" --markdown "$report" -- "$REFERENCES" "$BEFORE" "$AFTER" || status=$?
        # An error also exits 2, but leaves no report.
        test -f "$report" || exit 2
        cat "$report" >> "$GITHUB_STEP_SUMMARY"
        verdicts=(pass regression undecided)
        echo "verdict=${verdicts[status]}" >> "$GITHUB_OUTPUT"
        if [ "$status" = 2 ] && [ "$UNDECIDED" = warn ]; then
          echo "::warning::earbench could not tell whether speech got worse."
          status=0
        fi
        exit "$status"
