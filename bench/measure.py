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


def once(*command: object, stdin: Path | None = None, cwd: Path | None = None) -> Run:
    # GNU time starts the program from a small process. Python's own memory would be counted as the child's.
    with tempfile.NamedTemporaryFile("r") as usage, open(stdin or "/dev/null") as source:
        words = ["/usr/bin/time", "--quiet", "-f", "%M", "-o", usage.name, *map(str, command)]
        started = time.perf_counter()
        done = subprocess.run(words, stdin=source, stdout=subprocess.PIPE, cwd=cwd, check=False)
        seconds = time.perf_counter() - started
        if done.returncode not in (0, 1, 3) or not done.stdout:
            raise SystemExit(f"{command[:3]} failed with exit code {done.returncode}")
        return Run(done.stdout.decode(), seconds, int(usage.read()) * 1024 / 1e6)


def fastest(*command: object, stdin: Path | None = None, cwd: Path | None = None) -> Run:
    runs: list[Run] = []
    while len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < PATIENCE:
        runs.append(once(*command, stdin=stdin, cwd=cwd))
    return min(runs, key=lambda run: run.seconds)


def self_timed(*command: object) -> Run:
    """For a program that prints its `answer`, and the `seconds` of the part that counts."""
    run = once(*command)
    return Run(json.dumps(run.json()["answer"]), run.json()["seconds"], run.megabytes)
