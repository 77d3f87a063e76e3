#!/usr/bin/env bash
# Fails if a public package has changed in a way that breaks programs written against the last release.
# .ci/api holds that release's export data; docs/architecture.md says how to renew it.
set -euo pipefail

fail_on() {
  if [[ -n "$2" ]]; then
    printf '%s breaks its API:\n%s\n' "$1" "$2"
    exit 1
  fi
}

# Package laws has aliases for the types of internal/core/exhibit. apidiff takes
# each use of one for a change, so those lines go, and the types are compared below.
without_moves() {
  sed -E 's#example.com/abicheck/(laws|internal/core/exhibit)\.##g' | sed -E '/: changed from (.+) to \1$/d'
}

for package in model enum laws counterexamples; do
  changes="$(apidiff -incompatible ".ci/api/$package" "./$package" | without_moves | sed '/^- Version: value changed/d')"
  fail_on "$package" "$changes"
done
moved='^- \(?\*?(Exhibit|Sample|WireWord|WitnessKind)\b'
changes="$(apidiff -incompatible .ci/api/laws ./internal/core/exhibit | sed -En "/$moved/p")"
fail_on internal/core/exhibit "$changes"
