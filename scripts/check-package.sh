#!/usr/bin/env bash
# Installs the package from a tarball and from a git URL, and the client alone, and uses each as a user would.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset "${!ANTHROPIC_@}"

# A repository of the files as they are now, committed or not.
git init --quiet --bare "$scratch/source.git"
snapshot() { git -C "$checkout" --git-dir="$scratch/source.git" --work-tree="$checkout" "$@"; }
snapshot add --all
snapshot -c user.name=check -c user.email=check@localhost -c commit.gpgsign=false commit --quiet --message Snapshot

cd "$checkout"
service=$scratch/$(npm pack --silent --pack-destination "$scratch")
client=$scratch/$(npm pack --silent --pack-destination "$scratch" ./dist/client)

install_anew() {
  echo "Installing from $1"
  cd "$(mktemp -d "$scratch/user-XXXXXX")"
  echo '{"private": true, "type": "module"}' >package.json
  # With --engine-strict, a dependency that wants a newer Node fails the install.
  npm install --engine-strict --no-audit --no-fund --prefer-offline --loglevel=error "$1"
}

try_command() {
  # Tier 2 also loads the similarity kernel and its threads.
  npx --no-install compactor run node_modules/memory-compactor/sample/memory.ndjson \
    --tier 2 --max-llm-calls 0 --out compacted.ndjson --json >outcome.json
  test -s node_modules/memory-compactor/eval/pairs.ndjson

  node --input-type=module <<'JS'
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const { result, details } = JSON.parse(readFileSync("outcome.json", "utf8")).projects[0].run;
const linesLeft = readFileSync("compacted.ndjson", "utf8").trim().split("\n").length;
assert(result.exact_deduped > 0 && result.stale_gc > 0 && details.candidate_pairs > 0);
assert.equal(linesLeft, details.edges_scanned - result.exact_deduped - result.stale_gc);
JS
}

try_client() {
  node --input-type=module <<JS
import assert from "node:assert/strict";
import { CompactorClient } from "$1";

const fetch = async (request) => Response.json({ id: request.url });
const run = await new CompactorClient({ url: "http://api.test", fetch }).run("7");
assert.equal(run.id, "http://api.test/compactions/7");
JS

  cat >types.ts <<TS
import { CompactorClient, type Run } from "$1";

const client = new CompactorClient({ url: "http://api.test" });
const run: Run = await client.compact({ project: "acme", tier: 2 });
export const merged: number | undefined = run.result?.semantic_merged;
await client.api.POST("/projects/{project}/edges", { params: { path: { project: "acme" } }, body: [{ source: "a" }] });
// @ts-expect-error The field is dry_run.
await client.start({ project: "acme", dryRun: true });
// @ts-expect-error The field is finished_at.
run.finishedAt;
TS
  "$checkout/node_modules/.bin/tsc" --noEmit --strict --module nodenext --target es2022 types.ts
}

install_anew "$client"
try_client memory-compactor-client
installed=$(npm ls --all --parseable | grep --count /node_modules/)
if ((installed > 5)); then
  echo "The client installs $installed packages, and may install 5. See packages/client/package.json." >&2
  exit 1
fi

for source in "$service" "git+file://$scratch/source.git"; do
  install_anew "$source"
  try_command
  try_client memory-compactor/client
done
echo "All three installs work. The client alone is $installed packages."
