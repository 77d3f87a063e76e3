#!/usr/bin/env bash
# Runs each library and Vyper for real, against its known list, and then lints the adapters.
set -euo pipefail

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
export ABIDIFF_CACHE="$scratch/cache"
go build -o "$scratch/" ./cmd/abidiff
adapters="$PWD/internal/abidiff/targets/adapters"
cd .ci

run() { "$scratch/abidiff" --target "$1" --known "known/$1.json" --out "$scratch/out" "${@:2}" | tail -n 2; }
for target in web3 eth-abi web3j; do
  run "$target" --cover --depth 1
done
# web3j ran last, so these are its findings' programs.
for program in "$scratch"/out/regressions/*.java; do
  javac -nowarn -cp "$(echo "$ABIDIFF_CACHE"/web3j-*)/lib/*" -d "$scratch/classes" "$program"
done
run alloy --library 1.7.3 --cover --depth 1
run vyper

ruff check --no-cache --config ruff.toml "$adapters"
mypy --strict --untyped-calls-exclude eth_abi --cache-dir "$scratch/mypy" "$adapters"/*.py
(cd "$ABIDIFF_CACHE"/alloy-* && cargo clippy --quiet --target-dir target -- -D warnings)
(cd "$ABIDIFF_CACHE"/web3j-* && javac -Xlint:all,-path,-classfile -Werror -cp 'lib/*' Web3jAdapter.java)
# The copies are where their imports resolve.
rm -rf adapters && mkdir adapters && cp "$adapters"/*.mjs adapters/
npx eslint adapters
npx tsc --noEmit --strict --checkJs --allowJs --skipLibCheck --module nodenext --target es2022 adapters/*.mjs
rm -r adapters
