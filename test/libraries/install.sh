#!/usr/bin/env bash
# Installs mem0 and LangGraph, for Python and for JavaScript, and a small embedding model into the cache, once. Prints
# the folder.
set -euo pipefail
cd "$(dirname "$0")/../.."
requirements=test/libraries/requirements.txt
home="${COMPACTOR_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/compactor}/memory-libraries"

if ! cmp -s "$requirements" "$home/installed"; then
  python3 -m venv --clear "$home"
  "$home/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement "$requirements"
  HF_HUB_DISABLE_TELEMETRY=1 "$home/bin/python" - "$home/model" <<'PYTHON'
import sys
from huggingface_hub import hf_hub_download

for name in ("tokenizer.json", "onnx/model.onnx"):
    hf_hub_download("Xenova/all-MiniLM-L6-v2", name, local_dir=sys.argv[1])
PYTHON
  cp "$requirements" "$home/installed"
fi

if ! cmp -s test/libraries/package.json "$home/node/installed"; then
  rm -rf "$home/node"
  mkdir "$home/node"
  cp test/libraries/package.json "$home/node"
  # The one script would compile SQLite, for a history that the tests turn off.
  npm install --prefix "$home/node" --ignore-scripts --no-audit --no-fund --silent
  cp test/libraries/package.json "$home/node/installed"
fi

echo "$home"
