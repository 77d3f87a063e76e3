#!/usr/bin/env bash
# Runs the GitHub Action's script as a runner would. ACTION_BASH names another bash to run it with, such as 3.2.
set -euo pipefail

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export GITHUB_ACTION_PATH="$PWD" GITHUB_STEP_SUMMARY="$scratch/summary"
cd "$scratch"

# exits STATUS COMMAND
exits() {
  local status=0
  COMMAND="$2" "${ACTION_BASH:-bash}" "$GITHUB_ACTION_PATH/.github/action.sh" >log 2>errors || status=$?
  ((status == $1)) || { echo "$2: exit $status, want $1" && cat log errors && exit 1; }
}

exits 0 $'abicheck --depth 1 \\\r\n  --law decode_encode_fits\r\n'
grep -q '^    HOLDS' summary

exits 0 'abicheck --depth 1 --law decode_encode_fits --format markdown'
grep -q '^|' summary

exits 1 "abidiff --target geth --type '()' --out 'my out'"
grep -q '^\*\*DIVERGES' summary

# The example workflow's own command fails on a removed function, until that is accepted.
gate="$(sed -n 's/^ *run: \(abicheck compat .*\)/\1/p' "$GITHUB_ACTION_PATH/examples/ci/github-compat.yml")"
mkdir -p abi/released artifacts
printf 'function open()\nfunction close()\n' >abi/released/Vault.abi
echo 'function open()' >artifacts/Vault.abi
echo '{"schema": 1, "findings": []}' >abi/accepted.json
exits 1 "$gate"
grep -q '^| REMOVED' summary
echo '{"schema": 1, "findings": [{"item": "close()", "kind": "removed"}]}' >abi/accepted.json
exits 0 "$gate"
grep -q '^\*\*SAFE' summary

exits 2 "abicheck --depth 1 --law 'decode_encode_fits"
grep -q 'quote that is not closed' errors
exits 2 ''

# A user's text reaches the log only while the runner obeys no command.
exits 2 "abicheck '::error boom'"
token="$(sed -n '1s/^::stop-commands:://p' log)"
grep -q '::error boom' log
[[ -n "$token" && "$(tail -n 1 log)" == "::$token::" && ! -s errors ]]
