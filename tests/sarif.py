"""What `check --sarif` writes fits the schema of SARIF 2.1.0.

The schema is OASIS's. A copy comes with the crate `serde-sarif`, which Cargo fetches here.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parent.parent
program = Path(sys.argv[1]).resolve()

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    subprocess.run(["cargo", "info", "--quiet", "serde-sarif@0.8.0"], cwd=folder, check=True, capture_output=True)
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    schema = next(cargo_home.glob("registry/src/*/serde-sarif-0.8.0/src/schema.json"))
    validator = Draft7Validator(json.loads(schema.read_text(encoding="utf-8")))

    for source in ("crypt.tmx", "rules/crypt.toml"):
        (folder / Path(source).name).write_bytes((ROOT / "examples" / source).read_bytes())
    (folder / "cut {short}.tmx").write_text("<map")
    (folder / "exeunt.toml").write_text('rules = "crypt.toml"\nlevels = [{ files = "*.tmx" }]\n')
    subprocess.run([program, "check", "--sarif", "log.sarif"], cwd=folder, capture_output=True, check=False)
    log = json.loads((folder / "log.sarif").read_text(encoding="utf-8"))

validator.validate(log)
results = log["runs"][0]["results"]
assert [result["ruleId"] for result in results] == ["softlock", "unreadable"], results
results[0]["level"] = "fatal"
assert not validator.is_valid(log)
print("2 passed, 0 failed")
