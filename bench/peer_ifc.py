"""Opens a model with IfcOpenShell, and meshes the elements that exeunt reads, on one thread: `peer_ifc.py FILE`."""

import json
import sys
import time

import ifcopenshell
import ifcopenshell.geom

CLASSES = "Space Wall Column Window CurtainWall Plate Member Railing Slab Door Stair StairFlight".split()


def main() -> None:
    started = time.perf_counter()
    model = ifcopenshell.open(sys.argv[1])
    elements = [element for name in CLASSES for element in model.by_type(f"Ifc{name}")]
    shapes = ifcopenshell.geom.iterator(ifcopenshell.geom.settings(), model, 1, include=elements)
    count = sum(1 for _ in shapes)
    print(json.dumps({"answer": f"{count} meshes", "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
