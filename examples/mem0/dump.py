"""Prints the memories of one user, agent or run of mem0 as JSON, for `compactor run`. Works on any vector store."""

import argparse
import json
import sys

from mem0 import Memory

OWNERS = ("user_id", "agent_id", "run_id")


def read_all(memory: Memory, filters: dict) -> list[dict]:
    """get_all stops at its limit without a word, so the limit rises until it is not reached."""
    limit = 1000
    while len(found := memory.get_all(filters=filters, top_k=limit)["results"]) >= limit:
        limit *= 4
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="a JSON file with what your program gives to Memory.from_config")
    for owner in OWNERS:
        parser.add_argument(f"--{owner.replace('_', '-')}")
    arguments = parser.parse_args()
    filters = {owner: value for owner in OWNERS if (value := getattr(arguments, owner))}
    if not filters:
        parser.error("give --user-id, --agent-id or --run-id")

    with open(arguments.config, encoding="utf-8") as config:
        memory = Memory.from_config(json.load(config))
    json.dump({"results": read_all(memory, filters)}, sys.stdout, indent=1)


if __name__ == "__main__":
    main()
