#!/usr/bin/env bash
# Tests the presets with the real mem0 and LangGraph, for Python and for JavaScript.
set -euo pipefail
cd "$(dirname "$0")/../.."
home=$(test/libraries/install.sh)
MEMORY_LIBRARIES="$home" REQUIRE_PGVECTOR=1 exec npx vitest run test/libraries "$@"
