name: Vouch check
description: Runs the base's checks on a pull request, and holds it for review if it weakens the tests.
branding:
  icon: check-circle
  color: green

inputs:
  install:
    description: A bash script that installs the project's dependencies. It runs after the reviews are read, without the token.
    default: ""
  ledger-token:
    description: A runner's token for the team's Vouch server.
    default: ""
  ledger-url:
    description: The team's Vouch server. The result is recorded there, and approvals there settle concerns.
    default: ""
  no-run:
    description: Only read the change, and start none of its code. It is then never verified.
    default: "false"
  path:
    description: The checkout's folder, relative to the workspace.
    default: .
  token:
    description: Fetches the history and reads the reviews. It needs read access to contents and pull requests.
    default: ${{ github.token }}
  wait-for-approval:
    description: How long a change that needs review waits for an approval on the team's server, such as 30m.
    default: ""

outputs:
  verdict:
    description: One of verified, needs-review, unverified and failing.
    value: ${{ steps.report.outputs.verdict }}
  open-concerns:
    description: The number of concerns that no review has settled.
    value: ${{ steps.report.outputs.open-concerns }}
  markdown-file:
    description: The path of the whole report in Markdown.
    value: ${{ steps.report.outputs.markdown-file }}
  sarif-file:
    description: The path of the report in SARIF.
    value: ${{ steps.report.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: guard
      name: Refuse a Vouch from the checkout
      shell: bash
      run: |
        case "$(cd "$GITHUB_ACTION_PATH" && pwd -P)/" in "$(cd "$GITHUB_WORKSPACE" && pwd -P)"/*)
          echo "::error::This Vouch comes from the checkout, so the change could alter its own judge. Write: uses: OWNER/REPO@REF"
          exit 2
        esac

    # In the Action's own folder, no setting or package of the checkout reaches npm. With no local ledger, no native addon is needed.
    - id: build
      name: Build Vouch
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        npm run --silent build:modules

    - id: prepare
      name: Fetch the history and read the reviews
      shell: bash
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_NO_RUN: ${{ inputs.no-run }}
        INPUT_PATH: ${{ inputs.path }}
      run: exec node "$GITHUB_ACTION_PATH/dist/modules/action/action.js" prepare

    - id: check
      name: Check the change
      shell: bash
      env:
        INPUT_PLAN: ${{ steps.prepare.outputs.plan }}
        INPUT_INSTALL: ${{ inputs.install }}
        INPUT_PATH: ${{ inputs.path }}
      run: exec node "$GITHUB_ACTION_PATH/dist/modules/action/action.js" check

    - id: report
      name: Report the result
      shell: bash
      env:
        INPUT_RESULT: ${{ steps.check.outputs.result }}
        INPUT_LEDGER_URL: ${{ inputs.ledger-url }}
        INPUT_LEDGER_TOKEN: ${{ inputs.ledger-token }}
        INPUT_WAIT: ${{ inputs.wait-for-approval }}
        INPUT_PATH: ${{ inputs.path }}
      run: exec node "$GITHUB_ACTION_PATH/dist/modules/action/action.js" report
