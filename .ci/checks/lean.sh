#!/usr/bin/env bash
# Has Lean check each dialect's rules and one example, and reject one fault. A folder, if given, keeps the project.
set -euo pipefail

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
project="${1:-$work/project}"

go vet -tags lean ./internal/abicheck/lean
go build -o "$work/abicheck" ./cmd/abicheck

# prove EXIT ACCEPTED FLAGS... uses one folder, so that Lake builds only what the flags change.
prove() {
  local status=0
  "$work/abicheck" prove --lean "$project" --law decode_encode_fits --max-parts 3 --format json "${@:3}" \
    >"$work/report" || status=$?
  if ((status != $1)) || ! grep -Eq "\"accepted\": ?$2" "$work/report"; then
    cat "$work/report"
    exit 1
  fi
  echo "${*:3}: accepted is $2, after $SECONDS s"
}
prove 0 true --dialect solidity
prove 0 true --dialect solcore-rs
prove 0 true --dialect solcore
prove 0 true --rules examples/rules/unpadded/rules.go
prove 1 false --fault length-8-bits
grep -q 'The step for array is not proved' "$work/report"
