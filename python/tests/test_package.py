"""The installed package, held against the `exeunt` command that came with it."""

import dataclasses
import doctest
import json
import keyword
import multiprocessing
import operator
import random
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import exeunt
from exeunt import Map

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(sys.executable).with_name("exeunt")
LIBRARY = "examples/library/library.toml"


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(ROOT)


def program(*words):
    return subprocess.run([PROGRAM, *map(str, words)], capture_output=True, text=True, check=False)


def assert_same(typed, plain):
    """All that the JSON has is in the typed answer."""
    if isinstance(plain, dict):
        for name, value in plain.items():
            assert_same(getattr(typed, name + "_" if keyword.iskeyword(name) else name), value)
    elif isinstance(plain, list):
        for own, value in zip(typed, plain, strict=True):
            assert_same(own, value)
    else:
        assert typed == plain


def cases():
    for command, folders in (
        ("route", "route mechanics"),
        ("check", "check mechanics"),
        ("evacuate", "evacuate timed plans"),
    ):
        for folder in folders.split():
            for path in sorted((ROOT / "tests/cases" / folder).iterdir()):
                if path.suffix in (".txt", ".toml"):
                    yield command, path.relative_to(ROOT)


@pytest.mark.parametrize(("command", "path"), list(cases()), ids=str)
def test_answers_and_errors_are_the_programs(command, path):
    done = program(command, path, "--json")
    if done.returncode == 2:
        with pytest.raises(exeunt.Error) as raised:
            getattr(exeunt, command)(path)
        assert str(raised.value).splitlines()[0] == done.stderr.splitlines()[0]
        return
    answer = getattr(exeunt, command)(path)
    assert answer.json() == done.stdout
    assert_same(answer, json.loads(done.stdout))
    assert exeunt.verify(path, answer).verified is not False


def test_a_study_is_the_programs_and_can_be_held_against_another():
    path = "examples/library/study.toml"
    done = program("study", path, "--json", "--runs", 5, "--seed", 3, "--before", 300)
    study = exeunt.study(path, runs=5, seed=3, before=300)
    assert study.json() == done.stdout and study.passes is False
    assert_same(study, json.loads(done.stdout))
    assert pd.DataFrame(study.rooms)["people"].sum() == study.people
    assert study.csv()["rooms"].count("\n") == len(study.rooms) + 1
    revised = exeunt.study(path, runs=5, seed=3, close=["study door"], against=study)
    assert_same(revised, json.loads(revised.json()))
    assert ("the study door", "removed") in [(change.subject, change.figure) for change in revised.changes]


def test_keywords_are_the_flags():
    for answer, flags in (
        (
            exeunt.evacuate(LIBRARY, before=240, sweep=True, close=["main"]),
            f"evacuate {LIBRARY} --before 240 --sweep --close main",
        ),
        (
            exeunt.evacuate("examples/drawings/school.ifc", density=0.4),
            "evacuate examples/drawings/school.ifc --density 0.4",
        ),
        (
            exeunt.route("examples/vault.txt", goal="all", start=(1, 1), before=9),
            "route examples/vault.txt --goal all --from 1,1 --before 9",
        ),
        (
            exeunt.check("examples/crypt.tmx", rules="examples/rules/crypt.toml", allow=["softlock"]),
            "check examples/crypt.tmx --rules examples/rules/crypt.toml --allow softlock",
        ),
    ):
        assert_same(answer, json.loads(program(*flags.split(), "--json").stdout))


def test_a_map_from_an_array_can_be_changed_and_asked_again():
    legend = {
        0: "floor",
        1: "person",
        2: {"kind": "key", "name": "gold"},
        3: {"kind": "door", "needs": "gold"},
        4: "exit",
    }
    level = Map.from_array(np.array([[2, 0, 1, 3, 4]]), legend)
    first = exeunt.route(level)
    assert first.path.dtype == np.int32 and first.path[:, 0].tolist() == [2, 1, 0, 1, 2, 3, 4]
    assert exeunt.route(level, exit=first.path[1]).time == 1 and exeunt.route(level).time == 6

    level.set((1, 0), "wall")
    assert exeunt.route(level).status == "impossible" and exeunt.check(level).passes is False
    assert exeunt.verify(level, first).verified is False and "Out in 6 steps" in first.svg()
    level.set((3, 0), {"kind": "floor", "cost": np.int64(5)})
    assert exeunt.route(level).time == 6 and exeunt.check(level).passes


def test_an_array_has_floors_portals_and_blocks():
    tower = Map.from_array([[list("^.s")], [list("@.s")]], {"^": "exit", "@": "person", ".": "floor", "s": "stairs"})
    assert tower.size == (3, 1, 2) and exeunt.route(tower).time == 5
    legend = {
        0: "floor",
        1: "person",
        2: {"kind": "portal", "to": (3, 0)},
        3: "wall",
        4: {"kind": "block", "on": {"kind": "ice"}},
        5: {"kind": "plate", "name": "p"},
    }
    assert exeunt.route(Map.from_array([[1, 2, 3, 0, 4, 5]], legend)).lurd == "rR"


def test_tables_go_into_pandas():
    result = exeunt.evacuate(LIBRARY, sweep=True)
    places = pd.DataFrame(result.places)
    assert places.set_index("name").loc["the lecture hall door", "count"] == 220
    assert pd.DataFrame(result.plan)["count"].sum() == result.people == pd.DataFrame(result.floors)["people"].sum()
    assert list(pd.DataFrame(result.sweep)) == [field.name for field in dataclasses.fields(exeunt.records.Closure)]


def test_maps_and_answers_draw_themselves():
    level = Map.from_text("a.@A^")
    for thing in (level, exeunt.route(level), exeunt.check(level), exeunt.evacuate(level)):
        assert thing._repr_svg_().startswith("<svg") and thing.html().startswith("<!DOCTYPE")
    assert repr(exeunt.route(level)) == "<Route: Out in 6 steps. No route is faster.>"


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: exeunt.route("nowhere.txt"), "nowhere.txt"),
        (lambda: exeunt.route("tests/cases/bad/stray-glyph.txt"), "stray-glyph.txt"),
        (lambda: exeunt.check("examples/crypt.tmx"), "exeunt.starter"),
        (lambda: exeunt.evacuate("examples/drawings/school.ifc"), "density=0.1"),
        (lambda: exeunt.route(Map.from_text("@.^"), goal="out"), "expected one of `exit`"),
        (lambda: exeunt.route(Map.from_text("@.^"), start=(-1, 0)), "no position"),
        (lambda: Map.from_text("@.^", format="maze"), "no format"),
        (lambda: Map.from_array([[0, 7]], {0: "floor"}), "value 7"),
        (lambda: Map.from_array([[0]], {0: {"kind": "key", "nme": "a"}}), "nme"),
        (lambda: Map.from_array(np.zeros((0, 4)), {}), "no cells"),
        (lambda: Map.open(LIBRARY).set((5, 5), "wall"), "measured"),
    ],
)
def test_bad_input_raises_with_a_message(mistake, words):
    with pytest.raises(exeunt.Error, match=words):
        mistake()


def hard_map():
    """A thousand coins in the open, which no search proves."""
    cells = np.zeros((100, 100), int)
    cells.flat[random.Random(1).sample(range(cells.size), 1001)] = [1] + [2] * 1000
    return Map.from_array(cells, {0: "floor", 1: "person", 2: {"kind": "key", "name": "coin"}})


def test_a_time_limit_gives_what_is_proven():
    route = exeunt.route(hard_map(), time_limit=0.5)
    assert route.stopped == "time-limit" and route.status in ("feasible", "unknown")


def test_other_threads_run_during_a_search_and_ctrl_c_stops_it():
    # The timer can only fire if the search has let go of the GIL.
    level = hard_map()
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        exeunt.route(level)


def library_time(_):
    return exeunt.evacuate(LIBRARY, time_only=True).time


def test_a_forked_process_can_ask_too():
    time = library_time(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(library_time, range(2)).get(timeout=120) == [time, time]


def test_the_manual_prints_what_it_says():
    failed, tried = doctest.testfile(
        str(ROOT / "docs/python.md"), module_relative=False, optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert tried > 0 and failed == 0


def test_a_router_answers_as_route_does():
    router = exeunt.Router("examples/yard.map")
    routed = router.route((0, 0), (5, 0))
    alone = exeunt.route("examples/yard.map", start=(0, 0), exit=(5, 0))
    assert routed.time == alone.time == pytest.approx(3 + 3 * 2**0.5)
    assert routed.path[[0, -1]].tolist() == [[0, 0, 0], [5, 0, 0]]
    assert "@" in str(routed) and "^" in str(routed)
    assert exeunt.verify("examples/yard.map", routed).verified
    assert router.route((0, 0), (7, 0)).status == "impossible"
    with pytest.raises(exeunt.Error, match="wall"):
        router.route((0, 0), (3, 0))


def shown(thing):
    return thing.json(), str(thing), thing.svg(), thing.html()


def test_maps_and_answers_come_whole_through_a_new_process(tmp_path):
    examples = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    library = exeunt.Map.open(examples / "library/library.toml")
    drawn = exeunt.Map.from_array([[1, 0, 0, 2], [0, 0, 0, 0]], {0: "floor", 1: "person", 2: "exit"})
    drawn.set((1, 0), "wall")
    things = [
        library,
        drawn,
        exeunt.route(exeunt.Map.from_text("a.@A^"), count="moves"),
        exeunt.Router(drawn).route((0, 1), (2, 0)),
        exeunt.check(examples / "crypt.tmx", rules=examples / "rules/crypt.toml"),
        exeunt.evacuate(library, close=["main"], before=200),
        exeunt.evacuate(library, sweep=True, before=240),
        exeunt.evacuate(examples / "drawings/school.toml"),
        exeunt.study(examples / "library/study.toml", runs=2),
    ]
    # The pickles must hold the files.
    shutil.rmtree(examples)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for kind in (str, operator.methodcaller("json"), operator.methodcaller("html")):
            assert list(pool.map(kind, things)) == [kind(thing) for thing in things]
        study = pool.submit(exeunt.study, library, before=300, close=["main"]).result()
    assert shown(study) == shown(exeunt.study(library, before=300, close=["main"]))
    assert study.passes is False and study.cases[0].least_time == 322
