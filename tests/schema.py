"""The shipped JSON Schema takes the scenarios that exeunt takes, and refuses misspelt ones."""

import json
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parent.parent
validator = Draft7Validator(json.loads((ROOT / "schema/scenario.json").read_text(encoding="utf-8")))
good = [path for folder in ("route", "check", "evacuate") for path in (ROOT / "tests/cases" / folder).glob("*.toml")]
good += [ROOT / "examples/crypt.toml", ROOT / "examples/library/library.toml"]
for path in good:
    validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))
bad = [(ROOT / "tests/cases/bad/misspelt.toml").read_text(), "move = 8\nfloors = []", "moves = 6\nfloors = []"]
assert not any(validator.is_valid(tomllib.loads(text)) for text in bad)
print(f"{len(good) + len(bad)} passed, 0 failed")
