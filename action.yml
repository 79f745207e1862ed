name: kgeval validate
description: Run SHACL shapes and SPARQL tests on RDF or claims, and annotate the pull request.
inputs:
  data:
    description: Files or folders to validate, one a line.
    required: true
  shapes:
    description: Files or folders of shapes, one a line.
  ontology:
    description: Files or folders of the ontology, one a line.
  queries:
    description: Files or folders of SPARQL tests, one a line.
  baseline:
    description: An earlier JSON report, whose findings do not fail the run.
  fail-on:
    description: The least severity that fails the run.
    default: violation
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with: {python-version: "3.12", update-environment: false}
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/kgeval"
        "$RUNNER_TEMP/kgeval/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    # The inputs go through the environment, so that the shell never takes a file's name for code.
    - shell: bash
      env:
        KGEVAL: ${{ runner.temp }}/kgeval/bin/kgeval
        DATA: ${{ inputs.data }}
        SHAPES: ${{ inputs.shapes }}
        ONTOLOGY: ${{ inputs.ontology }}
        QUERIES: ${{ inputs.queries }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        arguments=()
        add() { while IFS= read -r line; do [ -z "$line" ] || arguments+=("$1$line"); done <<< "$2"; }
        add --shapes= "$SHAPES"
        add --ontology= "$ONTOLOGY"
        add --queries= "$QUERIES"
        add --baseline= "$BASELINE"
        arguments+=(--)
        add "" "$DATA"
        "$KGEVAL" validate --fail-on never --format markdown "${arguments[@]}" >> "$GITHUB_STEP_SUMMARY"
        "$KGEVAL" validate --fail-on "$FAIL_ON" --format github "${arguments[@]}"
