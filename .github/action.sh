#!/usr/bin/env bash
# The body of the GitHub Action. It builds the program that COMMAND names, runs it, and posts its report.
# GitHub's macOS runners have bash 3.2, so this uses nothing later.
set -eo pipefail

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT

# xargs reads quotes as a shell does, and expands nothing. It does not join a line that ends in a backslash.
command="${COMMAND//$'\r'/}"
continuation=$'\\\n'
if ! xargs printf '%s\0' <<<"${command//"$continuation"/}" >"$scratch/words"; then
  echo "run has a quote that is not closed" >&2
  exit 2
fi
words=()
while IFS= read -r -d '' word; do
  words+=("$word")
done <"$scratch/words"

program="${words[0]}"
if [[ "$program" != abicheck && "$program" != abidiff ]]; then
  echo "run must start with abicheck or abidiff" >&2
  exit 2
fi
go build -C "$GITHUB_ACTION_PATH" -o "$scratch/" "./cmd/$program"

out=out
format=
for i in "${!words[@]}"; do
  case "${words[i]}" in
    --out) out="${words[i + 1]}" ;;
    --out=*) out="${words[i]#--out=}" ;;
    --format) format="${words[i + 1]}" ;;
    --format=*) format="${words[i]#--format=}" ;;
  esac
done

# What the program prints may quote a user's text, which the runner must not obey. Both of its streams go to
# standard output, since the runner keeps no order between the two.
token="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
status=0
touch "$scratch/start"
echo "::stop-commands::$token"
{ "$scratch/$program" "${words[@]:1}" | tee "$scratch/printed"; } 2>&1 || status=$?
printf '\n::%s::\n' "$token"

# A report that is older than this run is not posted. Without one, what was printed is: as code, unless it is Markdown.
[[ "$out" == /* ]] || out="./$out"
report="$(find "$out/report.md" "$out/matrix.md" -newer "$scratch/start" -print -quit 2>/dev/null || true)"
if [[ "$program" == abidiff && -n "$report" ]]; then
  head -c 1000000 "$report"
elif [[ "$format" == markdown ]]; then
  head -c 1000000 "$scratch/printed"
else
  head -c 900000 "$scratch/printed" | sed 's/^/    /'
fi >>"$GITHUB_STEP_SUMMARY"
exit "$status"
