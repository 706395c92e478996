"""Opens a model with IfcOpenShell, and meshes the elements that exeunt reads, on one thread: `peer_ifc.py FILE`."""

import json
import sys
import time

import ifcopenshell
import ifcopenshell.geom


def main() -> None:
    started = time.perf_counter()
    model = ifcopenshell.open(sys.argv[1])
    elements = [element for element in model.by_type("IfcElement") if not element.is_a("IfcOpeningElement")]
    elements += model.by_type("IfcSpace")
    shapes = ifcopenshell.geom.iterator(ifcopenshell.geom.settings(), model, 1, include=elements)
    count = sum(1 for _ in shapes)
    print(json.dumps({"answer": f"{count} meshes", "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
