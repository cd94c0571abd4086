#!/usr/bin/env python3
"""Measures sagasim against its speed and memory targets, and exits 1 if it misses one.

usage: bench.py SAGASIM [WORD...]     Words keep to the benchmarks whose names contain one.

To add a benchmark, write a function that yields a Row for each figure and list it in BENCHMARKS.
"""
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator, NamedTuple, Optional

import large
import rare

ROOT = Path(__file__).resolve().parents[2]
YARDSTICK = ROOT.parent / "shared" / "yardstick"
DYNASTY = ROOT.parent / "shared" / "dynasty"
ASHVALE = ROOT / "scenes" / "games" / "ashvale"
TOWN = Path(__file__).with_name("town")
# The release against which the engine's gains are measured. It is built from git's history.
BASELINE = "1e3c27b"
KANDRIA = ROOT.parent / "shared" / "samples" / "speechless" / "kandria"
INK = ROOT.parent / "shared" / "samples" / "ink"
SOCIAL_DEMOCRACY = ROOT.parent / "shared" / "samples" / "dendry" / "social-democracy"
# Games enough for several seconds of each, so that loading counts for little.
SOCIAL_DEMOCRACY_GAMES, DYNASTY_TWIN_GAMES = 15_000, 80_000
WILD_SPACE = ROOT.parent / "shared" / "samples" / "yarn" / "wild-space"
WILD_SPACE_GAMES = 500_000
INKJS = "inkjs@2.4.0"
INKJS_SECONDS = 3
INK_MAX_CHOICES = 200
# Each story's folder, its name, games enough to outweigh loading it, and its target.
INK_STORIES = (("intercept", "The Intercept", 300_000, 1_400), ("crime-scene", "Crime Scene", 50_000, None),
               ("cold-case", "Cold Case", 10_000, None), ("dog-adventure", "Dog Adventure", 2_000, None))
YARDSTICK_SEEDS = (1, 2, 3)
REPEATS = 3
DECK_SCENES = (544, 5_440)
GROWTH_SCENES = (5_440, 54_400)


class Row(NamedTuple):
    name: str
    value: float
    unit: str
    most: Optional[float] = None
    least: Optional[float] = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    cpu_seconds: float


class Skip(Exception):
    """A benchmark cannot run here."""


def cost_once(command, environment=None):
    began = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                             env={**os.environ, **(environment or {})})
    complaints = child.stderr.read().decode()
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{complaints}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def cost(*command):
    """The median times and the peak memory of a whole command."""
    costs = [cost_once([str(word) for word in command]) for _ in range(REPEATS)]
    return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs),
                statistics.median(c.cpu_seconds for c in costs))


def batch_cost(sagasim, game, games, threads, scratch, *flags):
    return cost(sagasim, "run", game, "-n", games, "--threads", threads, "-o", scratch / "results.h5", *flags)


def yardstick_tool(name):
    if not (YARDSTICK / name).exists():
        raise Skip("../shared/yardstick is not here")
    return [sys.executable, YARDSTICK / name]


def twin_rows(name: str, command: list, most: float) -> Iterator[Row]:
    """Runs a script that plays a game both in sagasim and in its twin, the same game written in C."""
    said = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    verdict = re.search(r"(\d+) answers differ; ([\d.]+) times", said)
    if not verdict:
        sys.exit(f"measure.py gave no verdict:\n{said}")
    yield Row(f"{name}: CPU time against the C twin", float(verdict[2]), "times", most=most)
    yield Row(f"{name}: answers unlike the twin's", int(verdict[1]), "", most=0)


def dynasty(sagasim: Path, _scratch: Path) -> Iterator[Row]:
    if not DYNASTY.exists():
        raise Skip("../shared/dynasty is not here")
    yield from twin_rows("Dynasty", [sys.executable, DYNASTY / "measure.py", sagasim], most=4)


def build_baseline(scratch: Path) -> tuple[Path, Path]:
    """Builds the baseline release as it is, and again with its native code turned off."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", BASELINE], capture_output=True, check=False)
    if archive.returncode:
        raise Skip(f"it needs commit {BASELINE} from git's history")
    subprocess.run(["tar", "-x", "-C", scratch], input=archive.stdout, check=True)

    def build(name: str) -> Path:
        subprocess.run(["make", "-s", "-C", scratch], stdout=subprocess.DEVNULL, check=True,
                       env={**os.environ, "MAKEFLAGS": ""})
        return (scratch / "build" / "sagasim").rename(scratch / name)

    whole = build("whole")
    # That release has no switch for it, so its test for the processor is made to fail.
    native = scratch / "sim" / "native.c"
    native.write_text(native.read_text().replace("!defined(__x86_64__)", "1"))
    return whole, build("interpreter")


def engine(sagasim: Path, scratch: Path) -> Iterator[Row]:
    """Games with people, against the baseline release. The builds take turns, so that a busy
    moment on the machine falls on all of them alike."""
    old, old_interpreter = build_baseline(scratch)
    works = [("Ashvale, random", ASHVALE, "random", 6_000, 2.5), ("Ashvale, advice", ASHVALE, "advice", 3_000, 2.5),
             ("Town", TOWN, "random", 2_000, 2.5)]
    if DYNASTY.exists():
        works.insert(0, ("Dynasty", DYNASTY / "game", "random", 10_000, None))
    builds = ((sagasim, None), (sagasim, {"SAGASIM_NO_JIT": "1"}), (old, None), (old_interpreter, None))
    for name, game, chooser, games, least in works:
        flags = ["run", game, "-n", str(games), "--chooser", chooser, "--threads", "1", "-o"]
        rounds = [[cost_once([program, *flags, scratch / f"{at}.h5"], environment).cpu_seconds
                   for at, (program, environment) in enumerate(builds)] for _ in range(REPEATS)]
        now, interpreted, before, interpreted_before = map(statistics.median, zip(*rounds))
        yield Row(f"{name}: one thread, by CPU time", games / now, "games/s")
        yield Row(f"{name}: against {BASELINE}", before / now, "times", least=least)
        yield Row(f"{name}: interpreter against {BASELINE}'s", interpreted_before / interpreted, "times", least=2)
        yield Row(f"{name}: JIT against interpreter", interpreted / now, "times", least=1.5)


def twin(sagasim, _scratch):
    for seed in YARDSTICK_SEEDS:
        command = yardstick_tool("measure.py") + [sagasim, "--seed", str(seed)]
        yield from twin_rows(f"Yardstick {seed}", command, most=1.5)


def threads(sagasim, scratch):
    games = 600_000  # loading and saving take 0.5 s, mostly on one thread
    subprocess.run(yardstick_tool("make.py") + [scratch], check=True)
    one, two = (batch_cost(sagasim, scratch / "game", games, count, scratch) for count in (1, 2))
    yield Row("Yardstick 1: one thread", games / one.seconds, "games/s")
    yield Row("Yardstick 1: two threads against one", one.seconds / two.seconds, "times", least=1.9)
    yield Row("Yardstick 1: peak memory on two threads", two.megabytes, "MB", most=200)


def scenes(sagasim, scratch):
    """The cost of a game alone: that of a short batch, with its loading and saving, is taken off."""
    few, many = 1_000, 101_000
    seconds = []
    for count in DECK_SCENES:
        game = large_game("OSL", count, scratch / str(count))
        short, long = (batch_cost(sagasim, game, games, 1, scratch).cpu_seconds for games in (few, many))
        seconds.append((long - short) / (many - few))
        yield Row(f"Yardstick 1: a game with {count:,} scenes", seconds[-1] * 1e6, "CPU us")
    yield Row(f"Yardstick 1: {DECK_SCENES[1]:,} scenes against {DECK_SCENES[0]:,}", seconds[1] / seconds[0], "times", most=2)


def glance(sagasim, scratch):
    """Whole processes, as someone who has just edited a scene waits for them."""
    subprocess.run(yardstick_tool("make.py") + [scratch], check=True)
    run = cost(sagasim, "run", scratch / "game", "-n", 1_000, "-o", scratch / "results.h5")
    show = cost(sagasim, "show", scratch / "results.h5")
    yield Row("Yardstick 1: run -n 1000, then show", run.seconds + show.seconds, "s", most=0.2)


def ashvale(sagasim, scratch):
    games = 20_000
    for count, name, least in ((1, "one thread", 2_000), (2, "two threads", None)):
        spent = batch_cost(sagasim, ASHVALE, games, count, scratch)
        yield Row(f"Ashvale: {name}", games / spent.seconds, "games/s", least=least)


def memory(sagasim, scratch):
    subprocess.run([sagasim, "init", scratch / "ferry"], stdout=subprocess.DEVNULL, check=True)
    few, many = (cost_once([sagasim, "run", scratch / "ferry", "-n", games, "--threads", "2", "--checkpoint", "5",
                            "-o", scratch / f"{games}.h5"]).megabytes for games in ("1e5", "1e7"))
    yield Row("Ferry: peak memory, 10 million games", many, "MB", most=200)
    yield Row("Ferry: that against 100,000 games", many / few, "times", most=1.25)


def balance(sagasim, _scratch):
    spent = cost(sagasim, "balance", ASHVALE, "--threads", 2)
    yield Row("Ashvale: balance on two threads", spent.seconds, "s", most=60)


def train(sagasim, scratch):
    spent = cost(sagasim, "train", ASHVALE, "--goal", ".people", "-o", scratch / "player.yaml", "--threads", 2)
    yield Row("Ashvale: train on two threads", spent.seconds, "s", most=60)


def kandria(sagasim, scratch):
    if not KANDRIA.exists():
        raise Skip("../shared/samples is not here")
    yield Row("Kandria: load and check 83 files", cost(sagasim, "check", KANDRIA).seconds * 1000, "ms", most=200)
    games = 20_000
    yield Row("Kandria: one thread", games / batch_cost(sagasim, KANDRIA, games, 1, scratch).seconds, "games/s")


def inkjs_rate(story, scratch):
    """Games a CPU-second."""
    command = ["node", Path(__file__).with_name("inkjs_games.js"), story, str(INK_MAX_CHOICES), str(INKJS_SECONDS)]
    played = json.loads(subprocess.check_output(command, env={**os.environ, "NODE_PATH": scratch / "node_modules"}))
    return played["games"] / played["seconds"]


def fetch_inkjs(scratch):
    if not shutil.which("npm"):
        raise Skip("it needs npm, to fetch inkjs")
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", scratch, INKJS],
                   check=True)


def ink(sagasim, scratch):
    if not INK.exists():
        raise Skip("../shared/samples is not here")
    fetch_inkjs(scratch)
    for folder, name, games, least in INK_STORIES:
        story = INK / folder / "story.json"
        ours = games / batch_cost(sagasim, story, games, 1, scratch, "--max-choices", INK_MAX_CHOICES).cpu_seconds
        theirs = inkjs_rate(story, scratch)
        yield Row(f"{name}: one thread, by CPU time", ours, "games/s")
        yield Row(f"{name}: inkjs, by CPU time", theirs, "games/s")
        yield Row(f"{name}: against inkjs", ours / theirs, "times", least=least)


def dynasty_twin_seconds(scratch: Path) -> float:
    """The CPU time of one game."""
    subprocess.run(["cc", "-O2", DYNASTY / "twin.c", "-o", scratch / "twin", "-lm"], check=True)
    return cost(scratch / "twin", DYNASTY_TWIN_GAMES).cpu_seconds / DYNASTY_TWIN_GAMES


def dendry(sagasim: Path, scratch: Path) -> Iterator[Row]:
    if not (SOCIAL_DEMOCRACY.exists() and DYNASTY.exists()):
        raise Skip("it needs ../shared/samples/dendry and ../shared/dynasty")
    theirs = dynasty_twin_seconds(scratch)
    batch = batch_cost(sagasim, SOCIAL_DEMOCRACY, SOCIAL_DEMOCRACY_GAMES, 1, scratch)
    ours = batch.cpu_seconds / SOCIAL_DEMOCRACY_GAMES
    yield Row("Social Democracy: games in a CPU-second", 1 / ours, "")
    yield Row("Social Democracy: against the dynasty's twin", ours / theirs, "times", most=30)
    first_game = batch_cost(sagasim, SOCIAL_DEMOCRACY, 1, 1, scratch)
    yield Row("Social Democracy: loading, and one game", first_game.seconds, "s", most=1)


def yarn(sagasim: Path, scratch: Path) -> Iterator[Row]:
    """The deck on which Yarn Spinner's own runtime was timed."""
    if not (WILD_SPACE.exists() and DYNASTY.exists()):
        raise Skip("it needs ../shared/samples/yarn and ../shared/dynasty")
    played = json.loads((WILD_SPACE / "odds-deck.json").read_text())
    game = shutil.copytree(WILD_SPACE, scratch / "game", ignore=shutil.ignore_patterns("odds*.json"))
    game.chmod(0o755)
    (game / "game.yaml").write_text(json.dumps({"calendar": {"turns": played["turns"]},
                                                "scenes": {node: {"weight": 1} for node in played["deck"]}}))
    batch = batch_cost(sagasim, game, WILD_SPACE_GAMES, 1, scratch, "--max-choices", played["max_choices"])
    ours = batch.cpu_seconds / WILD_SPACE_GAMES
    yield Row("Wild Space: games in a CPU-second", 1 / ours, "")
    yield Row("Wild Space: against the dynasty's twin", ours / dynasty_twin_seconds(scratch), "times", most=1)


def page_seconds(page: Path, scratch: Path) -> float:
    """How much longer Chromium takes to load the page and run its script than an empty one."""
    empty = scratch / "empty.html"
    empty.write_text("<!doctype html>")
    blank, full = (cost("chromium", "--headless", "--no-sandbox", f"--user-data-dir={scratch / 'profile'}",
                        f"--screenshot={scratch / 'page.png'}", file.as_uri()).seconds for file in (empty, page))
    return full - blank


def report(sagasim: Path, scratch: Path) -> Iterator[Row]:
    games, results, page = 10_000, scratch / "results.h5", scratch / "page.html"
    seconds = []
    for count in DECK_SCENES:
        game = large_game("OSL", count, scratch / str(count))
        run = cost(sagasim, "run", game, "-n", games, "-o", results).cpu_seconds
        seconds.append(cost(sagasim, "report", results, "-o", page).cpu_seconds)
        yield Row(f"Yardstick 1: report, {count:,} scenes", seconds[-1], "CPU s")
        scenes_shown = json.loads(subprocess.check_output([sagasim, "show", results, "scenes", "--json"]))["scenes"]
        rarest = min(scenes_shown, key=lambda scene: scene["games_seen"])["name"]
        why = cost(sagasim, "why", game, rarest, "-n", games).cpu_seconds
        yield Row(f"Yardstick 1: why against run, {count:,} scenes", why / run, "times")
    yield Row(f"Yardstick 1: report, {DECK_SCENES[1]:,} against {DECK_SCENES[0]:,}", seconds[1] / seconds[0], "times", most=10)
    if not SOCIAL_DEMOCRACY.exists():
        raise Skip("../shared/samples/dendry is not here")
    cost_once([sagasim, "run", SOCIAL_DEMOCRACY, "-n", str(games), "-o", results])
    yield Row("Social Democracy: report", cost(sagasim, "report", results, "-o", page).seconds, "s", most=10)
    if not shutil.which("chromium"):
        raise Skip("the page's response needs chromium")
    yield Row("Social Democracy: its page, to first picture", page_seconds(page, scratch), "s", most=1)


def rare_rows(sagasim, scratch, name, pattern):
    games = [game for game in rare.GAMES if any(game.glob(pattern))]
    trials = [rare.trial(sagasim, game, seed + 1, scratch) for game in games for seed in range(REPEATS)]
    yield Row(f"Reach, {len(games)} games in {name}: most CPU time", max(t.cpu_seconds for t in trials), "s", most=10)
    yield Row(f"Reach, {len(games)} games in {name}: worst error", max(t.factor for t in trials), "times", most=2)


def reach(sagasim, scratch):
    yield from rare_rows(sagasim, scratch, "OSL", "*.osl")
    fetch_inkjs(scratch)
    os.environ["PATH"] += f"{os.pathsep}{scratch / 'node_modules/.bin'}"
    yield from rare_rows(sagasim, scratch, "ink", "*.ink")


def large_game(language, scenes, folder):
    """Written by another process, since a command's peak memory counts that of its parent."""
    if language == "OSL":
        subprocess.run(yardstick_tool("make.py") + [folder, "--scenes", str(scenes)], check=True)
    else:
        subprocess.run([sys.executable, large.__file__, folder / "game", language, str(scenes)], check=True)
    return folder / "game"


def growth(sagasim, scratch):
    """Ten times the scenes may cost more than ten times as much only as far as caches explain."""
    for language in (*large.LANGUAGES, "OSL"):
        games = [large_game(language, scenes, scratch / f"{language}{scenes}") for scenes in GROWTH_SCENES]
        for command, flags in (("check", ()), ("run", ("-n", 1, "--threads", 1, "-o", scratch / "results.h5"))):
            small, big = (cost(sagasim, command, game, *flags) for game in games)
            name = f"{language}: {command}"
            yield Row(f"{name}, {GROWTH_SCENES[1]:,} scenes", big.cpu_seconds, "CPU s")
            yield Row(f"{name}, peak memory", big.megabytes, "MB")
            yield Row(f"{name}, time against {GROWTH_SCENES[0]:,}", big.cpu_seconds / small.cpu_seconds, "times", most=20)
            yield Row(f"{name}, memory against {GROWTH_SCENES[0]:,}", big.megabytes / small.megabytes, "times", most=12)


BENCHMARKS = [dynasty, engine, twin, threads, scenes, glance, ashvale, memory, balance, train, kandria, ink, dendry,
              yarn, report, reach, growth]


def print_row(row):
    """Returns whether the row missed its target."""
    target, missed = "", False
    if row.most is not None:
        target, missed = f"at most {row.most}", row.value > row.most
    if row.least is not None:
        target, missed = f"at least {row.least}", row.value < row.least
    value = f"{row.value:.2f}" if 0 < row.value < 10 and row.unit else f"{row.value:,.0f}"
    verdict = "MISSED" if missed else "met" if target else ""
    print(f"{row.name:48} {value:>9} {row.unit:8} {target:13} {verdict}".rstrip(), flush=True)
    return missed


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sagasim, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    chosen = [b for b in BENCHMARKS if not words or any(word in b.__name__ for word in words)]
    if not chosen:
        sys.exit("The benchmarks are: " + ", ".join(b.__name__ for b in BENCHMARKS))
    print(f"Medians of {REPEATS} runs, on {os.cpu_count()} processors. Keep the machine otherwise idle.")
    missed = 0
    for benchmark in chosen:
        with tempfile.TemporaryDirectory() as scratch:
            try:
                missed += sum(print_row(row) for row in benchmark(sagasim, Path(scratch)))
            except Skip as reason:
                print(f"Skipped {benchmark.__name__}: {reason}")
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
