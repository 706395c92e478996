//! Writes buildings of boxes as IFC, in any of the ways that programs spell them.

/// From one corner to the other, in metres: x, y and z.
pub type Block = [[f64; 2]; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Solids {
    Extruded,
    Faceted,
    Mapped,
    /// Only IFC 4 and later have it.
    Triangulated,
}

#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub schema: &'static str,
    /// The prefix of the metre, and how many of those make one.
    pub unit: (&'static str, f64),
    pub solids: Solids,
    /// Where the site lies, and by how many degrees it is turned.
    pub origin: [f64; 3],
    pub degrees: f64,
}

impl Spelling {
    pub const PLAIN: Self = Self {
        schema: "IFC4",
        unit: ("$", 1.0),
        solids: Solids::Extruded,
        origin: [0.0; 3],
        degrees: 0.0,
    };
}

pub struct Writer {
    spelling: Spelling,
    records: Vec<String>,
    /// The placement of the building, and that of nothing moved.
    placement: usize,
    axes: usize,
    context: usize,
    building: usize,
}

/// The corners of each face of a box, by their bits, anticlockwise from outside.
const FACES: [[usize; 4]; 6] = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
];

fn list(ids: impl IntoIterator<Item = usize>) -> String {
    format!(
        "({})",
        Vec::from_iter(ids.into_iter().map(|id| format!("#{id}"))).join(",")
    )
}

impl Writer {
    pub fn new(spelling: Spelling) -> Self {
        let mut writer = Self {
            spelling,
            records: Vec::new(),
            placement: 0,
            axes: 0,
            context: 0,
            building: 0,
        };
        let zero = writer.point([0.0; 3]);
        writer.axes = writer.add(format!("IFCAXIS2PLACEMENT3D(#{zero},$,$)"));
        writer.context = writer.add(format!(
            "IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-05,#{},$)",
            writer.axes
        ));
        let unit = writer.add(format!(
            "IFCSIUNIT(*,.LENGTHUNIT.,{},.METRE.)",
            spelling.unit.0
        ));
        let units = writer.add(format!("IFCUNITASSIGNMENT((#{unit}))"));
        writer.rooted(
            "IFCPROJECT",
            "Project",
            &format!("$,$,$,(#{}),#{units}", writer.context),
        );
        let origin = writer.point(spelling.origin);
        let (sine, cosine) = spelling.degrees.to_radians().sin_cos();
        let up = writer.add("IFCDIRECTION((0.,0.,1.))".to_owned());
        let along = writer.add(format!("IFCDIRECTION(({cosine:.12},{sine:.12},0.))"));
        let turned = writer.add(format!("IFCAXIS2PLACEMENT3D(#{origin},#{up},#{along})"));
        writer.placement = writer.add(format!("IFCLOCALPLACEMENT($,#{turned})"));
        writer.building = writer.rooted(
            "IFCBUILDING",
            "Building",
            &format!("$,#{},$,$,.ELEMENT.,$,$,$", writer.placement),
        );
        writer
    }

    pub fn add(&mut self, record: String) -> usize {
        self.records.push(record);
        self.records.len()
    }

    /// A record with a `GlobalId` and a name. `rest` follows its description.
    pub fn rooted(&mut self, class: &str, name: &str, rest: &str) -> usize {
        self.add(format!(
            "{class}('{:022}',$,'{name}',$,{rest})",
            self.records.len() + 1
        ))
    }

    pub fn length(&self, metres: f64) -> String {
        format!("{:.6}", metres * self.spelling.unit.1)
    }

    fn coordinates(&self, point: [f64; 3]) -> String {
        format!("({})", point.map(|metres| self.length(metres)).join(","))
    }

    fn point(&mut self, point: [f64; 3]) -> usize {
        self.add(format!("IFCCARTESIANPOINT({})", self.coordinates(point)))
    }

    fn extruded(&mut self, [x, y, z]: Block) -> usize {
        let middle = self.point([x[0].midpoint(x[1]), y[0].midpoint(y[1]), z[0]]);
        let axes = self.add(format!("IFCAXIS2PLACEMENT3D(#{middle},$,$)"));
        let profile = self.add(format!(
            "IFCRECTANGLEPROFILEDEF(.AREA.,$,$,{},{})",
            self.length(x[1] - x[0]),
            self.length(y[1] - y[0])
        ));
        let up = self.add("IFCDIRECTION((0.,0.,1.))".to_owned());
        self.add(format!(
            "IFCEXTRUDEDAREASOLID(#{profile},#{axes},#{up},{})",
            self.length(z[1] - z[0])
        ))
    }

    fn item(&mut self, block: Block) -> usize {
        let corners: [[f64; 3]; 8] =
            std::array::from_fn(|bits| [0, 1, 2].map(|axis| block[axis][bits >> axis & 1]));
        match self.spelling.solids {
            Solids::Extruded => self.extruded(block),
            Solids::Faceted => {
                let points = corners.map(|corner| self.point(corner));
                let faces = FACES.map(|face| {
                    let outline = self.add(format!(
                        "IFCPOLYLOOP({})",
                        list(face.map(|corner| points[corner]))
                    ));
                    let bound = self.add(format!("IFCFACEOUTERBOUND(#{outline},.T.)"));
                    self.add(format!("IFCFACE((#{bound}))"))
                });
                let shell = self.add(format!("IFCCLOSEDSHELL({})", list(faces)));
                self.add(format!("IFCFACETEDBREP(#{shell})"))
            }
            Solids::Triangulated => {
                let points = self.add(format!(
                    "IFCCARTESIANPOINTLIST3D(({}))",
                    corners.map(|corner| self.coordinates(corner)).join(",")
                ));
                let halves = FACES
                    .map(|face| face.map(|corner| corner + 1))
                    .map(|[a, b, c, d]| format!("({a},{b},{c}),({a},{c},{d})"));
                self.add(format!(
                    "IFCTRIANGULATEDFACESET(#{points},$,.T.,({}),$)",
                    halves.join(",")
                ))
            }
            Solids::Mapped => {
                let own = self.extruded(block.map(|[from, to]| [0.0, to - from]));
                let shape = self.add(format!(
                    "IFCSHAPEREPRESENTATION(#{},'Body','SweptSolid',(#{own}))",
                    self.context
                ));
                let source = self.add(format!("IFCREPRESENTATIONMAP(#{},#{shape})", self.axes));
                let corner = self.point(corners[0]);
                let target = self.add(format!(
                    "IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,#{corner},$,$)"
                ));
                self.add(format!("IFCMAPPEDITEM(#{source},#{target})"))
            }
        }
    }

    /// An element with some shapes, each as its identifier and its boxes. `rest` follows those.
    pub fn shaped(
        &mut self,
        class: &str,
        name: &str,
        shapes: &[(&str, &[Block])],
        rest: &str,
    ) -> usize {
        let kind = ["SweptSolid", "Brep", "MappedRepresentation", "Tessellation"]
            [self.spelling.solids as usize];
        let mut ids = Vec::new();
        for (identifier, blocks) in shapes.iter().filter(|(_, blocks)| !blocks.is_empty()) {
            let items = list(Vec::from_iter(blocks.iter().map(|&block| self.item(block))));
            ids.push(self.add(format!(
                "IFCSHAPEREPRESENTATION(#{},'{identifier}','{kind}',{items})",
                self.context
            )));
        }
        let shapes = if ids.is_empty() {
            "$".to_owned()
        } else {
            format!(
                "#{}",
                self.add(format!("IFCPRODUCTDEFINITIONSHAPE($,$,{})", list(ids)))
            )
        };
        let placement = self.add(format!(
            "IFCLOCALPLACEMENT(#{},#{})",
            self.placement, self.axes
        ));
        self.rooted(class, name, &format!("$,#{placement},{shapes},{rest}"))
    }

    pub fn element(&mut self, class: &str, name: &str, body: &[Block]) -> usize {
        self.shaped(class, name, &[("Body", body)], "$,$")
    }

    pub fn relate(&mut self, class: &str, one: usize, other: usize) {
        self.rooted(class, "", &format!("#{one},#{other}"));
    }

    pub fn aggregate(&mut self, whole: usize, parts: &[usize]) {
        self.rooted(
            "IFCRELAGGREGATES",
            "",
            &format!("#{whole},{}", list(parts.to_vec())),
        );
    }

    pub fn storey(&mut self, name: &str, z: f64) -> usize {
        let origin = self.point([0.0, 0.0, z]);
        let axes = self.add(format!("IFCAXIS2PLACEMENT3D(#{origin},$,$)"));
        let placement = self.add(format!("IFCLOCALPLACEMENT(#{},#{axes})", self.placement));
        let storey = self.rooted(
            "IFCBUILDINGSTOREY",
            name,
            &format!("$,#{placement},$,$,.ELEMENT.,{}", self.length(z)),
        );
        self.aggregate(self.building, &[storey]);
        storey
    }

    pub fn space(&mut self, name: &str, block: Block) -> usize {
        self.shaped("IFCSPACE", name, &[("Body", &[block])], "$,.ELEMENT.,$,$")
    }

    pub fn opening(&mut self, host: usize, block: Block) -> usize {
        let opening = self.element("IFCOPENINGELEMENT", "", &[block]);
        self.relate("IFCRELVOIDSELEMENT", host, opening);
        opening
    }

    /// With a `host`, it fills an opening in that. It has a shape for the room that it swings in too.
    pub fn door(&mut self, name: &str, block: Block, host: Option<usize>) -> usize {
        let [x, y, z] = block;
        let across = usize::from(y[1] - y[0] < x[1] - x[0]);
        let (mut leaf, mut swing) = (block, block);
        let middle = block[across][0].midpoint(block[across][1]);
        (leaf[across], swing[across]) =
            ([middle - 0.02, middle + 0.02], [middle - 1.0, middle + 1.0]);
        let sizes = format!(
            "$,{},{}",
            self.length(z[1] - z[0]),
            self.length(block[1 - across][1] - block[1 - across][0])
        );
        let door = self.shaped(
            "IFCDOOR",
            name,
            &[("Body", &[leaf]), ("Clearance", &[swing])],
            &sizes,
        );
        if let Some(host) = host {
            let opening = self.opening(host, block);
            self.relate("IFCRELFILLSELEMENT", opening, door);
        }
        door
    }

    /// `value` is such as `IFCBOOLEAN(.T.)`.
    pub fn property(&mut self, element: usize, set: &str, name: &str, value: &str) {
        let property = self.add(format!("IFCPROPERTYSINGLEVALUE('{name}',$,{value},$)"));
        let set = self.rooted("IFCPROPERTYSET", set, &format!("(#{property})"));
        self.rooted(
            "IFCRELDEFINESBYPROPERTIES",
            "",
            &format!("(#{element}),#{set}"),
        );
    }

    /// Four walls of 0.2 m round a box: south, east, north and west.
    pub fn walls_round(&mut self, block: Block) -> [usize; 4] {
        walls_round(block).map(|wall| self.element("IFCWALL", "", &[wall]))
    }

    pub fn text(&self) -> String {
        let records: String = (1..)
            .zip(&self.records)
            .map(|(id, record)| format!("#{id}={record};\n"))
            .collect();
        let schema = self.spelling.schema;
        format!(
            "ISO-10303-21;\nHEADER;\nFILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('{schema}'));\nENDSEC;\nDATA;\n{records}ENDSEC;\nEND-ISO-10303-21;\n"
        )
    }
}

pub fn walls_round([[west, east], [south, north], z]: Block) -> [Block; 4] {
    let (x, y) = ([west - 0.2, east + 0.2], [south, north]);
    [
        [x, [south - 0.2, south], z],
        [[east, east + 0.2], y, z],
        [x, [north, north + 0.2], z],
        [[west - 0.2, west], y, z],
    ]
}

/// What is left of a box round a hole.
pub fn round_hole(mut block: Block, hole: Block) -> Vec<Block> {
    let mut pieces = Vec::new();
    for axis in 0..3 {
        for side in [
            [block[axis][0], hole[axis][0]],
            [hole[axis][1], block[axis][1]],
        ] {
            let mut piece = block;
            piece[axis] = side;
            pieces.extend((side[1] - side[0] > 1e-6).then_some(piece));
        }
        block[axis] = [
            block[axis][0].max(hole[axis][0]),
            block[axis][1].min(hole[axis][1]),
        ];
    }
    pieces
}

/// The treads of a straight stair that rises eastwards from `x` and `z`.
pub fn treads(x: f64, y: [f64; 2], z: f64, count: u32, riser: f64, going: f64) -> Vec<Block> {
    let tread = |number: f64| {
        [
            [x + number * going, x + (number + 1.0) * going],
            y,
            [z + number * riser, z + (number + 1.0) * riser],
        ]
    };
    (0..count).map(f64::from).map(tread).collect()
}
