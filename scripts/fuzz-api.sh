#!/usr/bin/env bash
# Fuzzes every route that the real service describes. Needs Python.
# FUZZ_SEED and FUZZ_SECONDS choose the run; arguments go to `schemathesis run`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/tools.sh
use_python_tools

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp test/fuzz/* "$scratch"

fuzz() {
  set -euo pipefail
  for project in acme other; do node dist/compactor.js import sample/memory.ndjson --project $project; done
  node dist/compactor.js schedule nightly --cron @yearly --all-projects --dry-run
  node dist/compactor.js compact --all-projects --dry-run --examples 0
  cd "$1" && shift
  schemathesis run "$COMPACTOR_URL/openapi.json" --seed "${FUZZ_SEED:-1}" --max-time "${FUZZ_SECONDS:-60}" "$@"
}
export -f fuzz
node --import tsx scripts/with-service.ts bash -c 'fuzz "$@"' - "$scratch" "$@"
