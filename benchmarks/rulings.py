"""Wrong rulings, stalls and needless prompts in 25,000 simulated rounds, of every game and table size."""

import os
import time

from benchmarks.targets import Targets
from controller.simulation.campaign import Campaign
from controller.simulation.testbed import Testbed

ROUNDS = 25_000
SEED = 121


def main() -> None:
    cores, began = os.cpu_count() or 1, time.perf_counter()
    totals = Campaign(SEED).run(Testbed, ROUNDS, cores)
    took = time.perf_counter() - began
    needless = totals.count("needless prompt")
    print(f"Simulated, with assumed noise: {totals.rounds} rounds in {totals.games} games, seed {SEED}")
    print(f"  play              {totals.ms / 3_600_000:.0f} hours, {totals.sweeps} sweeps")
    print(f"  took              {took:.0f} s on {cores} cores")
    with Targets() as targets:
        failures = totals.count("wrong ruling") + totals.count("stall")
        rate = 100_000 * failures / totals.rounds
        targets.under(f"wrong rulings and stalls, {failures} in all", rate, 2, "in 100,000 rounds")
        targets.under(
            f"needless prompts, {needless} in all", 100 * needless / totals.rounds, 1, "in 100 rounds"
        )


if __name__ == "__main__":
    main()
