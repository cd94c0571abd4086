#!/usr/bin/env python3
"""Sets `sagasim reach` against games whose odds are known on paper, over many seeds.

usage: rare.py SAGASIM SEEDS [WORD...]     Words keep to the games whose names contain one.

Each folder of rare/ is a game with a scene named prize, whose game.yaml gives the odds in a comment.
Those in ink need inklecate or inkjs-compiler on the PATH.
"""
import json
import math
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

GAMES = sorted(Path(__file__).with_name("rare").iterdir())


def at_least(wins, tries, p):
    return sum(math.comb(tries, k) * p**k * (1 - p) ** (tries - k) for k in range(wins, tries + 1))


def streak(length, tries, p):
    runs, done = [1.0] + [0.0] * (length - 1), 0.0
    for _ in range(tries):
        done += runs[-1] * p
        runs = [sum(runs) * (1 - p)] + [odds * p for odds in runs[:-1]]
    return done


def ruin(rise, p):
    """That a walk from 1 goes up by so much before it comes to 0."""
    ratio = (1 - p) / p
    return (ratio - 1) / (ratio ** (rise + 1) - 1)


def true_odds(game):
    formula = re.search(r"^# odds: (.*)", (game / "game.yaml").read_text(), re.M)[1]
    return eval(formula, {"at_least": at_least, "streak": streak, "ruin": ruin})


class Trial(NamedTuple):
    ratio: float  # of the estimate to the truth
    covers: bool
    cpu_seconds: float

    @property
    def factor(self):
        return max(self.ratio, 1 / self.ratio) if self.ratio else math.inf


def cpu_so_far():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def trial(sagasim, game, seed, scratch):
    began, truth = cpu_so_far(), true_odds(game)
    command = [sagasim, "reach", game, "prize", "--json", "--threads", "1", "--seed", str(seed),
               "-o", Path(scratch) / "rare.way"]
    answer = json.loads(subprocess.check_output(command))
    return Trial((answer["p"] or 0) / truth, answer["low"] <= truth <= answer["high"], cpu_so_far() - began)


def main():
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sagasim, seeds, words = Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3:]
    print(f"{'game':14} {'odds':>8} {'mean/truth':>10} {'worst factor':>12} {'covered':>8} {'most CPU s':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        for game in (g for g in GAMES if not words or any(word in g.name for word in words)):
            trials = [trial(sagasim, game, seed + 1, scratch) for seed in range(seeds)]
            covered = f"{sum(t.covers for t in trials)}/{seeds}"
            print(f"{game.name:14} {true_odds(game):8.1e} {statistics.mean(t.ratio for t in trials):10.3f} "
                  f"{max(t.factor for t in trials):12.2f} {covered:>8} {max(t.cpu_seconds for t in trials):10.2f}",
                  flush=True)


if __name__ == "__main__":
    main()
