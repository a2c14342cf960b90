"""Prints the memories of one user, agent or run of mem0 as JSON, for `compactor run`."""

import argparse
import json
import sys
import time

from mem0 import Memory

OWNERS = ("user_id", "agent_id", "run_id")


def read_all(memory: Memory, filters: dict) -> list[dict]:
    """get_all stops at its limit without a word, so the limit rises until it is not reached."""

    def read(limit: int) -> list[dict]:
        # To hide expired memories, mem0 would ask the store for four times the limit, and could still fall short of it.
        return memory.get_all(filters=filters, top_k=limit, show_expired=True)["results"]

    limit = 1000
    found = read(limit)
    while len(found) >= limit:
        limit *= 2
        # Past a store's own limit, mem0 raises, returns nothing, or returns no more than before.
        try:
            more = read(limit)
        except Exception as error:
            print(error, file=sys.stderr)
            more = []
        if len(more) <= len(found):
            print(f"The store lists only {len(found)} memories. Any others are left out.", file=sys.stderr)
            break
        found = more
    return found


def is_current(memory: dict) -> bool:
    today = time.strftime("%Y-%m-%d", time.gmtime())
    return str(memory.get("expiration_date") or today) >= today


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="a JSON file with what your program gives to Memory.from_config")
    for owner in OWNERS:
        parser.add_argument(f"--{owner.replace('_', '-')}")
    arguments = parser.parse_args()
    filters = {owner: value for owner in OWNERS if (value := getattr(arguments, owner))}
    if not filters:
        parser.error("give --user-id, --agent-id or --run-id")

    with open(arguments.config, encoding="utf-8") as file:
        config = json.load(file)
    if config.get("vector_store", {}).get("provider") == "weaviate":
        sys.exit("mem0 reads no metadata back from Weaviate, so memories that differ in it would look like copies.")
    found = read_all(Memory.from_config(config), filters)
    json.dump({"results": [one for one in found if is_current(one)]}, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
