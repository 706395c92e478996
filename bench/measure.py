"""Runs a program, and takes its time and peak memory."""

import json
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# A run is repeated until this many seconds have gone into it, and the fastest counts.
PATIENCE = 2.0
MOST_RUNS = 15


@dataclass
class Run:
    output: str
    seconds: float
    megabytes: float

    def json(self) -> Any:
        return json.loads(self.output)


def timed(words: list[str], stdin: Path | None, cwd: Path | None) -> tuple[str, float]:
    with open(stdin or "/dev/null") as source:
        started = time.perf_counter()
        done = subprocess.run(words, stdin=source, stdout=subprocess.PIPE, cwd=cwd, check=False)
        seconds = time.perf_counter() - started
    if done.returncode not in (0, 1, 3) or not done.stdout:
        raise SystemExit(f"{words[:9]} failed with exit code {done.returncode}")
    return done.stdout.decode(), seconds


def once(*command: object, stdin: Path | None = None, cwd: Path | None = None) -> Run:
    # GNU time starts the program from a small process. Python's own memory would be counted as the child's.
    with tempfile.NamedTemporaryFile("r") as usage:
        words = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", usage.name, *map(str, command)]
        return Run(*timed(words, stdin, cwd), int(usage.read()) * 1024 / 1e6)


def limited(*command: object) -> tuple[int, Run]:
    """For a run that a limit may end with no output. Also gives the exit code."""
    with tempfile.NamedTemporaryFile("r") as usage:
        words = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", usage.name, *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=False)
        return done.returncode, Run("", time.perf_counter() - started, int(usage.read()) * 1024 / 1e6)


def fastest(*command: object, stdin: Path | None = None, cwd: Path | None = None) -> Run:
    """The repeats run without GNU time, whose own start would show in a time of milliseconds."""
    first = once(*command, stdin=stdin, cwd=cwd)
    times = [first.seconds]
    while len(times) < MOST_RUNS and sum(times) < PATIENCE:
        times.append(timed([str(word) for word in command], stdin, cwd)[1])
    return Run(first.output, min(times), first.megabytes)


def self_timed(*command: object) -> Run:
    """For a program that prints its `answer`, and the `seconds` of the part that counts."""
    run = once(*command)
    return Run(str(run.json()["answer"]), run.json()["seconds"], run.megabytes)
