"""Deletes from mem0 the memories that `compactor run DUMP --json` merged into others, after saving each of them."""

import argparse
import json
import os
import sys

from mem0 import Memory


def load(path: str) -> dict:
    with open(path, encoding="utf-8") as file:
        return json.load(file)


def is_unchanged(now: dict | None, dumped: dict | None) -> bool:
    """Its words, owner, metadata and times are all as they were."""
    return bool(now and dumped) and stated(now) == stated(dumped)


def stated(memory: dict) -> dict:
    return {key: value for key, value in memory.items() if value is not None and key != "score"}


def find(memory: Memory, key: str) -> dict | None:
    try:
        return memory.get(key)
    except KeyError:
        # This is how mem0 says on Valkey and Databricks that a memory is gone.
        return None


def changes_in(plan: dict) -> list[dict]:
    """In the plan's order, in which a memory takes in its copies before it merges into another."""
    if "projects" not in plan or any(project["run"]["status"] != "succeeded" for project in plan["projects"]):
        sys.exit("The plan is not that of a run that succeeded. Nothing was deleted.")
    changes = [change for project in plan["projects"] for change in project["changes"]]
    return [change for change in changes if change["state"] in ("planned", "applied")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("config", help="a JSON file with what your program gives to Memory.from_config")
    parser.add_argument("dump", help="what dump.py printed")
    parser.add_argument("plan", help="what compactor run printed for that dump, with --json")
    parser.add_argument("saved", help="each memory is added to this file, as a line of JSON, before it is deleted")
    arguments = parser.parse_args()

    dumped = {one["id"]: one for one in load(arguments.dump)["results"]}
    changes = changes_in(load(arguments.plan))
    merges = [change for change in changes if change["stage"] in ("exact", "semantic")]
    memory = Memory.from_config(load(arguments.config))

    def is_as_planned(key: str, planned: dict | None) -> bool:
        now = find(memory, key) if key in dumped else None
        return is_unchanged(now, dumped.get(key)) and planned is not None and now["memory"] == planned["fact"]

    deleted = 0
    with open(arguments.saved, "a", encoding="utf-8") as saved:
        for merge in merges:
            key = merge["edge_id"]
            if not (is_as_planned(key, merge["edge"]) and is_as_planned(merge["survivor_id"], merge["survivor"])):
                print(f"Skipped {key}: it or its survivor has changed or gone.")
                continue
            saved.write(json.dumps(dumped[key]) + "\n")
            saved.flush()
            os.fsync(saved.fileno())
            memory.delete(key)
            deleted += 1
    print(f"Deleted {deleted} of {len(merges)}.")
    if len(changes) > len(merges):
        print(f"Changes that are no merges, such as ends of facts, and were not made: {len(changes) - len(merges)}.")


if __name__ == "__main__":
    main()
