"""The verdicts of the shipped claims over many seeds, with the CPU time of each claim.

    python benchmarks/shipped_seeds.py claims/phase_retrieval --seeds 10 --log phase.jsonl

With --log, each result is kept as it arrives, and a later call does only what is missing. Results
of a claim whose code has changed since are not told apart: start a new log, or pass --again.

A trial that claims share is charged to the first of them.
"""

import argparse
import json
import statistics
import sys
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from theorycheck.run.collect import collect
from theorycheck.run.pins import read_pins
from theorycheck.run.pool import LocalPool
from theorycheck.run.schedule import Schedule
from theorycheck.run.selection import matcher
from theorycheck.run.settings import EFFORTS, Settings
from theorycheck.run.sources import find, shipped_folder

PINS = read_pins(Path(__file__).parents[1] / "tests" / "shipped_verdicts.toml")


def arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="*", default=[str(shipped_folder())])
    parser.add_argument("-k", default="")
    parser.add_argument("--seeds", type=int, default=10, help="how many (default: 10)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    parser.add_argument("--effort", choices=EFFORTS, default="normal")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--log", type=Path, help="a file of results to resume from and add to")
    parser.add_argument("--again", action="store_true", help="check again what the log has")
    return parser.parse_args()


def is_allowed(result, effort):
    if effort == "quick" and result.verdict == "inconclusive":
        return True
    return result.passed and result.verdict in PINS.get(result.name, [result.verdict])


def read_log(call):
    lines = call.log.read_text().splitlines() if call.log and call.log.exists() else []
    rows = [row for row in map(json.loads, lines) if row["effort"] == call.effort]
    return {} if call.again else {(row["id"], row["seed"]): row for row in rows}


def measure(call):
    """A row for each claim and seed, from the log or else checked now."""
    rows, sources = read_log(call), find(call.paths)
    seeds = range(call.first, call.first + call.seeds)
    with closing(LocalPool(call.jobs, sources.base, Settings(timeout=3600))) as pool:
        entries = collect(pool, sources, matcher(call.k)).entries
        for seed in seeds:
            missing = [entry for entry in entries if (entry.id, seed) not in rows]
            for result in Schedule(pool, missing, Settings(seed, call.effort)):
                rows[result.id, seed] = row = {
                    "id": result.id,
                    "seed": seed,
                    "effort": call.effort,
                    "verdict": result.verdict,
                    "allowed": is_allowed(result, call.effort),
                    "seconds": result.seconds,
                }
                print(seed, result.id, result.verdict, result.seconds, file=sys.stderr)
                if call.log and result.verdict != "error":
                    with call.log.open("a") as log:
                        print(json.dumps(row), file=log)
    return [rows[entry.id, seed] for entry in entries for seed in seeds]


def main():
    call, by_claim = arguments(), defaultdict(list)
    rows = measure(call)
    for row in rows:
        by_claim[row["id"].rpartition("/")[2]].append(row)
    for name, own in by_claim.items():
        verdicts = ", ".join(f"{n} {v}" for v, n in Counter(r["verdict"] for r in own).items())
        seconds = statistics.mean(row["seconds"] for row in own)
        wrong = [row["seed"] for row in own if not row["allowed"]]
        print(f"{name:60} {seconds:7.2f} s  {verdicts}{f'  WRONG on seeds {wrong}' * bool(wrong)}")
    wrong = sum(not row["allowed"] for row in rows)
    total = sum(row["seconds"] for row in rows) / call.seeds
    print(f"{wrong} of {len(rows)} verdicts are not allowed; {total:.1f} CPU s a seed")
    return 1 if wrong or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
