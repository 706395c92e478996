"""Writes an office as IFC: ten rooms along a corridor on each storey, and a stair with a half landing at its end."""

Box = tuple[float, float, float, float, float, float]

HEIGHT, RISERS, GOING = 3.2, 9, 0.28
ROOMS, ROOM_WIDTH = 5, 6.0
# The rooms lie between these two values of x, and the stair before the first.
WEST, EAST, DEPTH = 5.0, 5.0 + ROOMS * ROOM_WIDTH, 14.0

HEAD = """ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('IFC4'));
ENDSEC;
DATA;
"""


class Model:
    def __init__(self) -> None:
        self.records: list[str] = []
        self.up = self.add("IFCDIRECTION((0.,0.,1.))")
        self.placement = self.add(f"IFCLOCALPLACEMENT($,{self.axes(0, 0, 0)})")
        self.context = self.add(f"IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,{self.axes(0, 0, 0)},$)")
        units = self.add(f"IFCUNITASSIGNMENT(({self.add('IFCSIUNIT(*,.LENGTHUNIT.,$,.METRE.)')}))")
        self.rooted("IFCPROJECT", "Office", f"$,$,$,({self.context}),{units}")

    def add(self, record: str) -> str:
        self.records.append(f"#{len(self.records) + 1}={record};\n")
        return f"#{len(self.records)}"

    def rooted(self, kind: str, name: str, rest: str) -> str:
        return self.add(f"{kind}('{len(self.records):022}',$,'{name}',$,{rest})")

    def axes(self, x: float, y: float, z: float) -> str:
        return self.add(f"IFCAXIS2PLACEMENT3D({self.add(f'IFCCARTESIANPOINT(({x:.4f},{y:.4f},{z:.4f}))')},$,$)")

    def solid(self, box: Box) -> str:
        west, east, south, north, bottom, top = box
        profile = self.add(f"IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{east - west:.4f},{north - south:.4f})")
        axes = self.axes((west + east) / 2, (south + north) / 2, bottom)
        return self.add(f"IFCEXTRUDEDAREASOLID({profile},{axes},{self.up},{top - bottom:.4f})")

    def element(self, kind: str, name: str, *boxes: Box, rest: str = "$,$") -> str:
        body = self.add(
            f"IFCSHAPEREPRESENTATION({self.context},'Body','SweptSolid',({','.join(map(self.solid, boxes))}))"
        )
        return self.rooted(
            kind, name, f"$,{self.placement},{self.add(f'IFCPRODUCTDEFINITIONSHAPE($,$,({body}))')},{rest}"
        )

    def opening(self, host: str, box: Box) -> str:
        opening = self.element("IFCOPENINGELEMENT", "", box)
        self.rooted("IFCRELVOIDSELEMENT", "", f"{host},{opening}")
        return opening

    def door(self, name: str, host: str, box: Box, width: float) -> None:
        door = self.element("IFCDOOR", name, box, rest=f"$,2.1,{width:.4f},$,$,$")
        self.rooted("IFCRELFILLSELEMENT", "", f"{self.opening(host, box)},{door}")


def add_stair(office: Model, z: float) -> None:
    """It leads up from this height: westwards on the south side, and back on the north side."""
    riser, turn = HEIGHT / RISERS / 2, 3.6 - (RISERS - 1) * GOING
    boxes: list[Box] = [(0, turn, 5.6, 8.4, z + HEIGHT / 2 - 0.2, z + HEIGHT / 2)]
    for step in range(RISERS - 1):
        low, high = z + step * riser, z + (RISERS + step) * riser
        boxes.append((3.6 - (step + 1) * GOING, 3.6 - step * GOING, 5.6, 6.9, low, low + riser))
        boxes.append((turn + step * GOING, turn + (step + 1) * GOING, 7.1, 8.4, high, high + riser))
    office.element("IFCSTAIR", "West", *boxes)


def add_storey(office: Model, number: int, is_top: bool) -> None:
    z, top = number * HEIGHT, (number + 1) * HEIGHT - 0.2
    placement = office.add(f"IFCLOCALPLACEMENT($,{office.axes(0, 0, z)})")
    office.rooted("IFCBUILDINGSTOREY", f"Level {number}", f"$,{placement},$,$,.ELEMENT.,{z:.4f}")
    slab = office.element("IFCSLAB", "", (-0.2, EAST + 0.2, -0.2, DEPTH + 0.2, z - 0.2, z))
    if number > 0:
        office.opening(slab, (0, 3.6, 5.6, 8.4, z - 0.2, z))
    if not is_top:
        add_stair(office, z)
    for south in (-0.2, DEPTH):
        office.element("IFCWALL", "", (-0.2, EAST + 0.2, south, south + 0.2, z, top))
    office.element("IFCWALL", "", (-0.2, 0, 0, DEPTH, z, top))
    east = office.element("IFCWALL", "", (EAST, EAST + 0.2, 0, DEPTH, z, top))
    if number == 0:
        office.door("Main", east, (EAST, EAST + 0.2, 6, 8, z, z + 2.1), 2)
    for side, (south, north, front) in enumerate(((0.0, 5.8, 5.8), (8.2, DEPTH, 8.0))):
        wall = office.element("IFCWALL", "", (WEST, EAST, front, front + 0.2, z, top))
        for room in range(ROOMS):
            west, name = WEST + room * ROOM_WIDTH, f"{number}.{side}{room}"
            office.element("IFCWALL", "", (west, west + 0.1, south, north, z, top))
            office.element("IFCSPACE", name, (west + 0.1, west + ROOM_WIDTH, south, north, z, top), rest="$,$,$,$")
            office.element("IFCFURNITURE", "Desk", (west + 2, west + 4, south + 2, south + 3, z, z + 0.75))
            office.door(name, wall, (west + 1, west + 2, front, front + 0.2, z, z + 2.1), 1)


def model(storeys: int) -> str:
    office = Model()
    for number in range(storeys):
        add_storey(office, number, number == storeys - 1)
    return f"{HEAD}{''.join(office.records)}ENDSEC;\nEND-ISO-10303-21;\n"
