"""Runs exeunt and its peers side by side, asserts that the answers agree, and prints Markdown tables."""

import argparse
import functools
import itertools
import math
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import cliffs
import desks
import hall
import hard
import levels
import office
import storeys
import temple
import workloads
from measure import Run, fastest, limited, once, self_timed

ROOT = Path(__file__).resolve().parent.parent
EXEUNT = ROOT / "target/release/exeunt"
IN_PROCESS = ROOT / "target/release/examples/in-process"
TEXTBOOK = ROOT / "target/bench/textbook"

# For the default seed, as found by A* over keys, CP-SAT and OR-Tools' maximum flow.
KNOWN = {
    "world-1k.txt exit": "5260",
    "world-4k.txt exit": "23240",
    "dungeon-26.txt exit": "798",
    "dungeon-26.txt keys": "845",
    "dungeon-40.toml exit": "940",
    "dungeon-40.toml keys": "1331",
}

# A family is run on so many seeds, and the worst is shown. A trial is how bad it was, and that in words.
SEEDS = 3
Trial = tuple[float, str]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def rounded(ratio: float) -> str:
    return f"{ratio:.1f}" if ratio < 10 else f"{ratio:,.0f}"


def heading(title: str) -> None:
    print(f"\n## {title}\n\n| workload | answer | exeunt | memory | peer | peer's time | peer's memory | ratio |")
    print("| --- | ---: | ---: | ---: | --- | ---: | ---: | ---: |")


def row(name: str, ours: Run, peer: str = "", theirs: Run | None = None, *, agree: bool = True) -> None:
    if theirs and agree and ours.output.split() != theirs.output.split():
        sys.exit(f"{name}: the answers differ: {ours.output[:80]!r} against {theirs.output[:80]!r}")
    lines = ours.output.splitlines()
    cells = [name, lines[0] if len(lines) == 1 else f"{len(lines):,} lines", duration(ours.seconds)]
    cells += [f"{ours.megabytes:,.0f} MB", peer]
    if theirs:
        ratio = theirs.seconds / ours.seconds
        if peer == "one flood":
            verdict = f"{rounded(1 / ratio)} floods"
        else:
            verdict = f"{rounded(ratio)}×" if ratio >= 1 else f"{rounded(1 / ratio)}× slower"
        cells += [duration(theirs.seconds), f"{theirs.megabytes:,.0f} MB", verdict]
    print("| " + " | ".join(cells + [""] * (8 - len(cells))) + " |", flush=True)


class Bench:
    def __init__(self, seed: int, data: Path | None) -> None:
        self.seed, self.data = seed, data
        self.folder = ROOT / f"target/bench/seed-{seed}"
        self.folder.mkdir(parents=True, exist_ok=True)

    def workload(self, name: str) -> Path:
        path = self.folder / name
        if not path.exists():
            generate = (workloads.WORKLOADS | hard.INPUTS)[name]
            path.write_text(generate(random.Random(f"{name}/{self.seed}")), encoding="utf-8")
        return path

    def route(self, name: str, goal: str) -> Run:
        run = self_timed(IN_PROCESS, "route", self.workload(name), goal)
        if self.seed == 1 and KNOWN.get(f"{name} {goal}", run.output) != run.output:
            sys.exit(f"{name}, goal {goal}: {run.output} is not the known answer")
        return run

    @staticmethod
    def instructions(path: Path, *flags: str) -> int:
        """Of a whole `route`, by callgrind."""
        words = ["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", str(EXEUNT), "route", str(path)]
        done = subprocess.run([*words, *flags, "--quiet", "--threads", "1"], capture_output=True, text=True, check=True)
        return int(done.stderr.split("Collected :")[1].split()[0])

    def written(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def judges(self) -> None:
        heading("Judges, whole process")
        for judge in ("hdu1429", "swea2383"):
            batch = self.workload(f"{judge}-batch.txt")
            ours = fastest(EXEUNT, "judge", judge, "--threads", 1, stdin=batch)
            row(f"`{judge}-batch`", ours, "`textbook.cpp`", fastest(TEXTBOOK, judge, stdin=batch))
        rng = random.Random(self.seed)
        maze = [["."] * 50 for _ in range(50)]
        workloads.scatter(rng, maze, "01" + "abcdefABCDEF" * 20 + "#" * 400)
        largest = {
            "hdu1429": workloads.hdu1429(rng, 1),
            "boj1194": "50 50\n" + workloads.text(maze),
            "swea2383": workloads.swea2383(rng, 50),
        }
        for judge, text in largest.items():
            (self.folder / "largest.txt").write_text(text, encoding="utf-8")
            row(f"`{judge}`, largest legal size", fastest(EXEUNT, "judge", judge, self.folder / "largest.txt"))

    def mazes(self) -> None:
        heading("Key mazes, in process")
        paths = sorted(self.data.glob("puzzles/aoc-2019-18/full-*.txt")) if self.data else []
        for path in paths:
            ours = self_timed(IN_PROCESS, "route", path, "keys")
            theirs = self_timed(IN_PROCESS, "pathfinding", path)
            row(f"`{path.stem}`", ours, "`pathfinding`", theirs)
        start_up = self.instructions(self.written("tiny.txt", "@a\n"))
        total = sum(self.instructions(path) - start_up for path in paths)
        print(f"\nInstructions for the {len(paths)} files, less the start-up: {total / 1e6:.1f} million.")

    def routes(self) -> None:
        heading("Routes, in process")
        for name in ("world-1k.txt", "world-4k.txt"):
            flood = self_timed(IN_PROCESS, "flood", self.workload(name))
            row(f"`{name}`", self.route(name, "exit"), "one flood", flood, agree=False)
        for name in ("dungeon-26.txt", "dungeon-40.toml", "dungeon-64.toml"):
            for goal in ("exit", "keys"):
                row(f"`{name}`, goal {goal}", self.route(name, goal))
        for name in ("hall-26.toml", "hall-60.toml"):
            theirs = self_timed(sys.executable, ROOT / "bench/peer_circuit.py", self.workload(name))
            row(f"`{name}`", self.route(name, "keys"), "CP-SAT, in `solve`", theirs)
        walks = {}
        for name, has_pillars in (("open-4k", False), ("pillars-4k", True)):
            path = self.written(
                f"{name}.toml", cliffs.open_map(random.Random(self.seed), 4096, has_pillars=has_pillars)
            )
            walks[name] = (path, self.written("open.scen", "version 1\n0\t-\t0\t0\t1\t1\t4094\t2727\n"))
        for name, scenarios in (("arena", "arena.map.scen"), ("random-32-32-10", "random-32-32-10-random-1.scen")):
            if self.data:
                walks[name] = (self.data / f"puzzles/movingai/{name}.map", self.data / "puzzles/movingai" / scenarios)
        for name, files in walks.items():
            ours, theirs = (self_timed(IN_PROCESS, engine, *files) for engine in ("octile", "astar"))
            row(f"`{name}`, 8 moves", ours, "`pathfinding`'s `astar`", theirs)

    def paths(self) -> None:
        heading("Paths on Moving AI maps")
        counts = []
        for name in ("den520d", "Berlin_1_256", "AcrosstheCape") if self.data else ():
            path = (self.data or ROOT) / f"puzzles/movingai/{name}.map"
            scenarios = path.with_suffix(".map.scen")
            lines = scenarios.read_text(encoding="utf-8").splitlines(keepends=True)
            sample = self.written(f"{name}.scen", "".join(lines[:1] + lines[1::50]))
            for title, engine, file in (("a router, all", "router", scenarios), ("every 50th alone", "octile", sample)):
                ours, theirs = (self_timed(IN_PROCESS, own, path, file) for own in (engine, "astar"))
                row(f"`{name}`, {title}", ours, "`pathfinding`'s `astar`", theirs)
            whole = fastest(EXEUNT, "route", scenarios, "--case", "all", "--quiet", "--threads", 1)
            row(f"`{name}`, whole process", whole)
            counts.append(f"`{name}` {self.instructions(scenarios, '--case', 'all') / 1e6:.0f} million")
        print(f"\nInstructions of the whole process: {', '.join(counts)}.")

    def checks(self) -> None:
        heading("Checks")
        if self.data:
            level = (self.data / "levels/bevy-jam-5/tile-based-game.ldtk", ROOT / "examples/rules/bevy-jam-5.toml")
            ours, flood = (self_timed(IN_PROCESS, engine, *level) for engine in ("check", "flood-floors"))
            row("`tile-based-game.ldtk`, in process", ours, "one flood", flood, agree=False)
            world = (self.data / "levels/tuxemon/maps/spyder_paper_town.tmx", ROOT / "examples/rules/tuxemon.toml")
            flood = self_timed(IN_PROCESS, "flood-floors", *world)
            for name, run in (("the check", ("world", *world, "10,7")), ("reading its files", ("read", *world))):
                row(f"Tuxemon as one world, {name}", self_timed(IN_PROCESS, *run), "one flood", flood, agree=False)
        ours, flood = (
            self_timed(IN_PROCESS, engine, self.workload("dungeon-64.toml")) for engine in ("check", "flood")
        )
        row("`dungeon-64.toml`, in process", ours, "one flood", flood, agree=False)
        names = levels.write(self.folder / "levels", 10_000, self.seed)

        def check(count: int, threads: int) -> Run:
            return fastest(EXEUNT, "check", "--json", "--threads", threads, *names[:count], cwd=self.folder / "levels")

        row("1,000 levels", check(1_000, 1))
        alone = check(10_000, 1)
        row("10,000 levels", alone)
        row("10,000 levels, two threads", check(10_000, 2), "one thread", alone)
        for count in (1_000, 10_000):
            folder = levels.project(self.folder / f"project-{count}", count, self.seed)
            words = (EXEUNT, "check", "--json", "--threads", 1)
            each = fastest(*words, "game.ldtk", "--rules", "listed/rules.toml", "--each-level", cwd=folder)
            row(f"One LDtk file of {count:,} levels, `--each-level`", each)
            row(f"The same, with {count:,} entries in `exeunt.toml`", fastest(*words, cwd=folder / "listed"))

    def mechanics(self) -> None:
        heading("Mechanics, whole process")
        for blocks, has_sills in itertools.product((1, 2), (True, False)):
            name = f"temple-{blocks}" + "-sills" * has_sills
            path = self.folder / f"{name}.toml"
            path.write_text(temple.temple(random.Random(self.seed), blocks, has_sills=has_sills), encoding="utf-8")
            for command, fields in (("route", ("status", "time")), ("check", ("beatable", "stopped"))):
                run = fastest(EXEUNT, command, path, "--json", "--threads", 1, "--time-limit", 10)
                answer = ", ".join(f"{field} {run.json()[field]}" for field in fields if field in run.json())
                row(f"`{command} {name}`", Run(answer, run.seconds, run.megabytes))

    def sokoban(self) -> None:
        heading("Sokoban, in process")
        for name in ("boxoban-hard-000.txt", "microban.xsb") if self.data else ():
            path = (self.data or ROOT) / "puzzles/sokoban" / name
            runs = [once(IN_PROCESS, engine, path) for engine in ("sokoban", "soukoban")]
            ours, theirs = (run.json() for run in runs)
            both = [index for index in range(len(ours)) if ours[index][0] and theirs[index][0]]
            if any(ours[index][0] != theirs[index][0] for index in both):
                sys.exit(f"{name}: the answers differ")
            proven = [f"{sum(moves is not None for moves, _ in run.json()):,} proven" for run in runs]
            totals = [
                Run(count, sum(results[index][1] for index in both), run.megabytes)
                for count, results, run in zip(proven, (ours, theirs), runs, strict=True)
            ]
            row(f"`{name}`", totals[0], f"`soukoban`: {proven[1]}", totals[1], agree=False)

    def evacuations(self) -> None:
        heading("Evacuations, whole process")

        def both(name: str, peer: str = "", theirs: Run | None = None) -> None:
            command = (EXEUNT, "evacuate", self.workload(f"{name}.toml"), "--threads", 1)
            bare, whole = fastest(*command, "--quiet"), fastest(*command)
            if f" out in {int(bare.output):,} s." not in whole.output:
                sys.exit(f"{name}: the plan does not take the time that --quiet gives")
            row(f"`{name}`, time only", bare, peer, theirs)
            row(f"`{name}`, plan and proof", Run(bare.output, whole.seconds, whole.megabytes), peer, theirs)

        def theirs(name: str, part: str) -> Run:
            run = once(sys.executable, ROOT / "bench/peer_flow.py", self.workload(f"{name}.toml"))
            return Run(str(run.json()["answer"]), run.json()[part], run.megabytes)

        for name in ("venue-10k", "venue-100k", "venue-1m"):
            both(name, "OR-Tools, with fields", theirs(name, "seconds"))
        one, two = (fastest(EXEUNT, "evacuate", self.workload("venue-1m.toml"), "--threads", count) for count in (1, 2))
        row("`venue-1m`, two threads", two, "one thread", one)
        both("tower-10", "OR-Tools, in `solve`", theirs("tower-10", "solve"))
        both("tower-50")

    def families(self) -> None:
        print("\n## Families\n\n| family | size | 1× | 3× | 10× |\n| --- | --- | --- | --- | --- |")

        def show(
            name: str, size: str, write: Callable[[random.Random, int], str], run: Callable[[Path], Trial]
        ) -> None:
            cells = []
            for scale in (1, 3, 10):
                rngs = (random.Random(seed) for seed in range(self.seed, self.seed + SEEDS))
                trials = [run(self.written("family.toml", write(rng, scale))) for rng in rngs]
                cells.append(max(trials)[1])
            print(f"| {name} | {size} | " + " | ".join(cells) + " |", flush=True)

        def check(path: Path, goal: str = "exit") -> Trial:
            ours, flood = self_timed(IN_PROCESS, "check", path, goal), self_timed(IN_PROCESS, "flood-floors", path)
            return ours.seconds, f"{duration(ours.seconds)}, {ours.seconds / flood.seconds:,.0f} floods"

        def verdict(path: Path) -> Trial:
            done = once(EXEUNT, "check", path, "--json", "--threads", 1, "--time-limit", 10)
            report = done.json()
            if "stopped" not in report:
                return done.seconds, f"{duration(done.seconds)}, {done.megabytes:,.0f} MB"
            has_failed = any(finding["severity"] == "error" for finding in report["findings"])
            return (100, "fails, with notes unsettled") if has_failed else (200, "stopped")

        def answer(command: str, *flags: str) -> Callable[[Path], Trial]:
            def run(path: Path) -> Trial:
                done = once(EXEUNT, command, path, *flags, "--json", "--threads", 1, "--time-limit", 10)
                time, bound = done.json()["time"], done.json()["lower_bound"]
                if "stopped" not in done.json():
                    return done.seconds, f"{duration(done.seconds)}, {done.megabytes:,.0f} MB"
                gap = time / bound - 1 if time and bound else math.inf
                return 100 + gap, f"stopped, {gap:.1%} apart" if gap < math.inf else "stopped"

            return run

        show("check, dungeon", "40 doors", lambda rng, n: cliffs.dungeon(rng, 40 * n, has_ledges=False), check)
        show("the same with ledges", "40 doors", lambda rng, n: cliffs.dungeon(rng, 40 * n, has_ledges=True), check)
        iced = functools.partial(cliffs.dungeon, has_ledges=False, has_ice=True)
        show("the same with one cell of ice", "40 doors", lambda rng, n: iced(rng, 40 * n), check)
        show("check, overworld", "200 ledges", cliffs.overworld, check)
        show("check, arrows", "400² cells", cliffs.arrows, check)
        with_drop = functools.partial(check, goal="all")
        show(
            "check, coins and a drop", "100 coins", lambda rng, n: cliffs.coins(rng, 100 * n, has_drop=True), with_drop
        )
        evacuate, route = answer("evacuate"), answer("route")
        show("check, small keys", "40 keys", lambda rng, scale: cliffs.small_keys(rng, 40 * scale), verdict)
        for name, run in (("check", verdict), ("route", route)):
            show(f"{name}, heaps of locks", "100 doors", lambda rng, scale: cliffs.heaps(rng, 6 * scale), run)
        show("route, rooms with blocks", "30 rooms", lambda rng, scale: cliffs.block_rooms(rng, 30 * scale), route)
        show("evacuate, storeys", "20 floors", lambda rng, scale: cliffs.storeys(rng, 20 * scale), evacuate)
        show("evacuate, office with 20 exits", "2,000 gates", lambda _, scale: hard.office(50 * scale, 20), evacuate)
        show("the same, an exit to 100 gates", "2,000 gates", lambda _, scale: hard.office(50, 20 * scale), evacuate)
        show("evacuate, stadium", "48,000 people", cliffs.stadium, evacuate)
        for name, run in (("evacuate", evacuate), ("route", route)):
            show(f"{name}, one person", "6 keys", lambda rng, scale: cliffs.keyed_room(rng, 6 * scale), run)
        show("route, team of 4", "20 keys", lambda rng, scale: cliffs.team(rng, 4, 20 * scale), route)
        show("route, team of 8", "30 keys", lambda rng, scale: cliffs.team(rng, 8, 30 * scale), route)
        route_all = answer("route", "--goal", "all")
        show("route, coins", "100 coins", lambda rng, scale: cliffs.coins(rng, 100 * scale, has_drop=False), route_all)

    def plans(self) -> None:
        heading("Plans and sweeps, whole process")

        def evacuate(path: Path, *flags: str, threads: int = 1) -> Run:
            run = fastest(EXEUNT, "evacuate", path, "--threads", threads, *flags)
            return Run(
                run.output.partition(" out in ")[2].partition(" s.")[0] or run.output, run.seconds, run.megabytes
            )

        unmarked, marked = office.write(self.folder, random.Random(self.seed), office.Size())
        for name, flags in (("time only", ["--quiet"]), ("whole report", [])):
            theirs = evacuate(marked, *flags)
            peer = f"every door marked: {theirs.output.strip()}"
            row(f"`office`, {name}", evacuate(unmarked, *flags), peer, theirs, agree=False)

        for path in (unmarked, marked, self.workload("tower-10.toml"), self.workload("venue-100k.toml")):
            first, swept = evacuate(path), evacuate(path, "--sweep")
            rows = len(once(EXEUNT, "evacuate", path, "--sweep", "--json").json()["sweep"])
            each = Run(f"{rows} rows", (swept.seconds - first.seconds) / rows, swept.megabytes)
            row(f"`{path.stem}`, a row of `--sweep`", each, "the first solve", first, agree=False)
        row(f"`{path.stem} --sweep`, two threads", evacuate(path, "--sweep", threads=2), "one thread", swept)

        as_built = evacuate(unmarked)
        larger = {"rooms": office.Size(wings=20), "exits": office.Size(room_exits=36), "floors": office.Size(floors=50)}
        for what, size in larger.items():
            path, _ = office.write(self.folder, random.Random(self.seed), size)
            row(f"`office`, 10× the {what}", evacuate(path), "`office`", as_built, agree=False)
        smallest = evacuate(desks.write(self.folder, 14, 14))
        row("196 desks", smallest)
        for columns, rows_of_desks in ((26, 26), (65, 104)):
            ours = evacuate(desks.write(self.folder, columns, rows_of_desks))
            row(f"{columns * rows_of_desks:,} desks", ours, "196 desks", smallest, agree=False)

    def studies(self) -> None:
        heading("Studies")
        for door in (1.2, 2.0):
            path = hall.write(self.folder, 400, 20, door)
            plan = self.written("hall.json", once(EXEUNT, "evacuate", path, "--json").output)
            theirs = self_timed(sys.executable, ROOT / "bench/peer_crowd.py", plan, 20, door)
            ours = self_timed(IN_PROCESS, "unguided", path)
            row(f"Hall, doors of {door} m, one run in process", ours, f"JuPedSim: {theirs.output}", theirs, agree=False)
        tenfold = self_timed(IN_PROCESS, "unguided", hall.write(self.folder, 4000, 63, 2.0))
        row("The last with 4,000 people", tenfold, "400 people", ours, agree=False)

        def whole(path: Path) -> Run:
            run = once(EXEUNT, "study", path, "--runs", 100, "--threads", 2, "--json")
            cases = run.json()["cases"]
            return Run(f"{cases[0]['time']}, {len(cases)} cases", run.seconds, run.megabytes)

        path = office.write(self.folder, random.Random(self.seed), office.Size())[0]
        text = path.read_text().replace("scale =", "speed = [0.9, 1.5]\ndelay = [0, 60]\nscale =")
        usual = whole(self.written("office-study.toml", text))
        row("`office`, 100 runs of each case, two threads", usual)
        crowded = whole(self.written("office-study.toml", text.replace("count = 10", "count = 100")))
        row("The same with 50,000 people", crowded, "5,000 people", usual, agree=False)

    def drawings(self) -> None:
        heading("Drawings, whole process")
        for name in ("duplex.ifc", "FM_ARC_DigitalHub.ifczip") if self.data else ():
            path = (self.data or ROOT) / "drawings" / name
            run = fastest(EXEUNT, "evacuate", path, "--density", 0.1, "--json", "--threads", 1)
            ours = Run(str(run.json()["time"]), run.seconds, run.megabytes)
            theirs = self_timed(sys.executable, ROOT / "bench/peer_ifc.py", path)
            row(f"`{name}`, plan and proof", ours, f"IfcOpenShell, {theirs.output}", theirs, agree=False)

        paths = [self.written(f"storeys-{count}.ifc", storeys.model(count)) for count in (4, 40)]
        for flag, what in (("--quiet", "time only"), ("--json", "whole report")):
            low, high = (fastest(EXEUNT, "evacuate", path, "--density", 0.1, flag, "--threads", 1) for path in paths)
            time = high.output if flag == "--quiet" else str(high.json()["time"])
            row(
                f"An office of 40 storeys, {what}",
                Run(time, high.seconds, high.megabytes),
                "4 storeys",
                low,
                agree=False,
            )

    def python(self) -> None:
        heading("Python, in process")
        rng = random.Random(self.seed)
        grids = (workloads.text(workloads.rooms(rng, 4, 4, 3, 2)) for _ in range(10_000))
        path = self.written("small-levels.txt", "\n".join(grids))
        ours, theirs = (
            self_timed(sys.executable, ROOT / "bench/package.py", way, path) for way in ("exeunt", "networkx")
        )
        row("10,000 small levels", ours, "the Rust library", self_timed(IN_PROCESS, "levels", path))
        row("10,000 small levels", ours, "`networkx`", theirs)

    def pages(self) -> None:
        print("\n## Replay pages\n\n| workload | page | a frame |\n| --- | ---: | ---: |")
        for name in ("tower-50", "venue-100k"):
            page = self.folder / f"{name}.html"
            once(EXEUNT, "evacuate", self.workload(f"{name}.toml"), "--html", page)
            run = self_timed(sys.executable, ROOT / "bench/frames.py", page)
            print(f"| `{name}` | {page.stat().st_size / 1e6:.1f} MB | {duration(run.seconds)} |", flush=True)

    def workbench(self) -> None:
        print("\n## The workbench\n\n| workload | the change | median | slowest |\n| --- | --- | ---: | ---: |")
        cases: list[tuple[Path, list[str], list[str]]] = [
            (ROOT / "examples/library/library.toml", ["Speed (m/s)", "0.6", "1.2"], [])
        ]
        if self.data:
            hub = self.data / "drawings/FM_ARC_DigitalHub.ifczip"
            cases.append((hub, ["People a m²", "0.12", "0.1"], ["--density", "0.1"]))
        for file, change, flags in cases:
            times = once(sys.executable, ROOT / "bench/change.py", EXEUNT, *change, file, *flags).json()
            print(
                f"| `{file.name}` | {change[0]} | {duration(times['median'])} | {duration(times['slowest'])} |",
                flush=True,
            )

    def limits(self) -> None:
        print("\n## Limits\n\n| command | limit | exit code | time | past the limit | memory |")
        print("| --- | ---: | ---: | ---: | ---: | ---: |")

        def show(words: str, name: str, *, seconds: float | None = None, mebibytes: int = 2048) -> None:
            flags: list[object] = ["--memory-limit", f"{mebibytes}M", "--threads", 1]
            if seconds is not None:
                flags += ["--time-limit", seconds]
            if words == "check":
                flags += ["--rules", self.workload("level.rules.toml")]
            code, run = limited(EXEUNT, *words.split(), self.workload(name), *flags)
            limit = f"{mebibytes * 2**20 / 1e6:,.0f} MB" if seconds is None else f"{seconds} s"
            overrun = "" if seconds is None else duration(max(run.seconds - seconds, 0))
            cells = [f"`{words} {name}`", limit, str(code), duration(run.seconds), overrun, f"{run.megabytes:,.0f} MB"]
            print("| " + " | ".join(cells) + " |", flush=True)

        show("evacuate", "venue-1m.toml", seconds=1)
        show("route", "team-8-500.toml", seconds=1)
        show("route", "many-shut-doors.txt", seconds=1)
        show("judge hdu1429", "hard-mazes.in", seconds=0.1)
        show("evacuate", "all-exits.txt", mebibytes=50)
        show("route", "all-doors.txt", mebibytes=50)
        show("check", "huge-layers.ldtk")
        show("check", "huge-empty.tmx")


GROUPS: dict[str, Callable[[Bench], None]] = {
    group.__name__: group
    for group in (
        Bench.judges,
        Bench.mazes,
        Bench.routes,
        Bench.paths,
        Bench.checks,
        Bench.mechanics,
        Bench.sokoban,
        Bench.evacuations,
        Bench.families,
        Bench.plans,
        Bench.studies,
        Bench.drawings,
        Bench.python,
        Bench.pages,
        Bench.workbench,
        Bench.limits,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; by default all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--data", type=Path, help="the folder of third-party puzzles and levels")
    args = parser.parse_args()
    if unknown := set(args.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()}")
    bench = Bench(args.seed, args.data and args.data.resolve())
    for group in args.groups or GROUPS:
        GROUPS[group](bench)


if __name__ == "__main__":
    main()
