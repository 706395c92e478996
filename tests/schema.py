"""The shipped JSON Schema takes the scenarios that exeunt takes, and refuses misspelt ones."""

import json
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parent.parent
validator = Draft7Validator(json.loads((ROOT / "schema/scenario.json").read_text(encoding="utf-8")))

good = 0
for path in [*ROOT.glob("tests/cases/**/*.toml"), *ROOT.glob("examples/**/*.toml")]:
    if path.parent.name == "bad":
        continue
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    # Rules files and project files have neither.
    if "floors" in document or "drawing" in document:
        validator.validate(document)
        good += 1
assert good > 0

bad = [
    (ROOT / "tests/cases/bad/misspelt.toml").read_text(encoding="utf-8"),
    "move = 8\nfloors = []",
    "moves = 6\nfloors = []",
    'legend.E = { kind = "exit", widht = 1 }',
    'legend.E = { kind = "ice", width = 1 }',
    'floors = [{ image = "a.png", areas = [{ kind = "exit", rectangle = [0, 0, 1, 1] }] }]',
]
for text in bad:
    assert not validator.is_valid(tomllib.loads(text)), text
print(f"{good + len(bad)} passed, 0 failed")
