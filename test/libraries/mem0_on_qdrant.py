"""Calls mem0 as an agent would. Takes a config file and a JSON list of calls, and prints what it then holds."""

import json
import sys

from mem0 import Memory

with open(sys.argv[1], encoding="utf-8") as config:
    memory = Memory.from_config(json.load(config))
for method, arguments in json.loads(sys.argv[2]):
    getattr(memory, method)(**arguments)
found = [memory.get_all(filters={"user_id": user}, top_k=100)["results"] for user in ("ada", "bo")]
json.dump(found, sys.stdout)
