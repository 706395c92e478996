//! The shapes of a drawing's model space, by layer, with its blocks put in place.

use std::collections::BTreeMap;
use std::io::Cursor;

use acadrust::entities::{BoundaryEdge, EntityType, Insert};
use acadrust::notification::NotificationType;
use acadrust::{CadDocument, DwgReader, DxfReader};

use super::blocks;
use super::curves::{self, Transform, flat, plane};
use crate::base::{Error, Format, Result};
use crate::geometry::polygon::edges;
use crate::geometry::{Point, Segment};
use crate::read::cad::damaged;
use crate::read::source::Sources;

/// The parsed document, for each byte of its file. A DWG file is packed.
const BYTES_A_DXF_BYTE: usize = 8;
const BYTES_A_DWG_BYTE: usize = 64;
/// The ends of an outline meet if they are no further apart than this share of its length.
const CLOSED_WITHIN: f64 = 1e-6;

/// In the file's own units.
pub(in crate::read::cad) struct Sketch {
    /// In the order of their names.
    pub(super) layers: Vec<Layer>,
    pub(super) metres_a_unit: Option<f64>,
    /// From texts such as `number=20`, which is how JuPedSim gives the size of a crowd.
    pub(super) counts: Vec<(Point, u32)>,
}

#[derive(Default)]
pub(super) struct Layer {
    pub name: String,
    pub shapes: Vec<Shape>,
    /// It has geometry that was left out or straightened.
    pub is_partly_read: bool,
}

pub(super) struct Shape {
    /// One or, for a hatch with holes, several. None is empty.
    pub outlines: Vec<Vec<Point>>,
    pub is_closed: bool,
    pub is_solid: bool,
}

impl Layer {
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.shapes
            .iter()
            .flat_map(|shape| shape.outlines.iter().flatten().copied())
    }
}

impl Shape {
    fn line(points: Vec<Point>, is_closed: bool) -> Self {
        let length: f64 = points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        let ends_meet = points.len() > 3
            && points[0].distance(points[points.len() - 1]) <= CLOSED_WITHIN * length;
        Self {
            is_closed: (is_closed && points.len() > 2) || ends_meet,
            outlines: vec![points],
            is_solid: false,
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = Segment> {
        self.outlines
            .iter()
            .flat_map(|points| edges(points).take(points.len() - usize::from(!self.is_closed)))
    }
}

struct Collector<'a> {
    document: &'a CadDocument,
    sources: &'a Sources<'a>,
    layers: BTreeMap<String, Layer>,
    counts: Vec<(Point, u32)>,
}

impl Sketch {
    pub(in crate::read::cad) fn read(
        bytes: &[u8],
        format: Format,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        let document = parse(bytes, format, sources)?;
        blocks::check(&document, sources.budget)?;
        let mut collector = Collector {
            document: &document,
            sources,
            layers: BTreeMap::new(),
            counts: Vec::new(),
        };
        for entity in document.model_space_entities() {
            collector.add(entity, Transform::NONE, "0")?;
        }
        // These are the codes of `$INSUNITS`.
        let metres_a_unit = match document.header.insertion_units {
            1 => Some(0.0254),
            2 | 21 => Some(0.3048),
            4 => Some(0.001),
            5 => Some(0.01),
            6 => Some(1.0),
            10 => Some(0.9144),
            14 => Some(0.1),
            _ => None,
        };
        Ok(Self {
            layers: collector.layers.into_values().collect(),
            metres_a_unit,
            counts: collector.counts,
        })
    }
}

/// Some programs pad each line with spaces, which the reader would take for part of a name.
fn unpadded(dxf: &[u8]) -> Vec<u8> {
    if dxf.starts_with(b"AutoCAD Binary DXF") {
        return dxf.to_vec();
    }
    let mut text = Vec::with_capacity(dxf.len());
    for line in dxf.split_inclusive(|&byte| byte == b'\n') {
        text.extend_from_slice(line.trim_ascii_end());
        text.push(b'\n');
    }
    text
}

fn parse(bytes: &[u8], format: Format, sources: &Sources<'_>) -> Result<CadDocument> {
    let parsed = if format == Format::Dwg {
        sources.reserve(BYTES_A_DWG_BYTE * bytes.len())?;
        DwgReader::from_stream(Cursor::new(bytes)).read()
    } else {
        // The reader takes a file that is cut short for a smaller drawing.
        let tail = &bytes[bytes.len().saturating_sub(64)..];
        if !tail.windows(3).any(|word| word == b"EOF") {
            return Err(Error::new(
                "the file is cut short, or is no DXF: it does not end with EOF",
            )
            .with_help("export it again"));
        }
        sources.reserve(BYTES_A_DXF_BYTE * bytes.len())?;
        DxfReader::from_reader(Cursor::new(unpadded(bytes))).and_then(DxfReader::read)
    };
    let document = parsed.map_err(|cause| damaged(&cause).caused_by(cause))?;
    if let Some(fault) = document
        .notifications
        .of_type(NotificationType::Error)
        .first()
    {
        return Err(damaged(&fault.message));
    }
    Ok(document)
}

impl Collector<'_> {
    /// Within a block, what is on layer 0 takes the layer of the block's reference.
    fn add(&mut self, entity: &EntityType, transform: Transform, inherited: &str) -> Result<()> {
        self.sources.budget.step()?;
        let common = entity.common();
        let name = if common.layer == "0" {
            inherited
        } else {
            &common.layer
        };
        match entity {
            _ if common.invisible => return Ok(()),
            EntityType::Insert(insert) => return self.add_block(insert, transform, name),
            EntityType::MText(text) => {
                self.add_count(&text.value, transform.apply(flat(text.insertion_point)))
            }
            EntityType::Text(text) => {
                self.add_count(&text.value, transform.apply(flat(text.insertion_point)))
            }
            _ => {}
        }
        let layer = self.layers.entry(name.to_owned()).or_insert_with(|| Layer {
            name: name.to_owned(),
            ..Layer::default()
        });
        layer.is_partly_read |= is_partly_read(entity);
        let Some((mut shape, own)) = shape_of(entity) else {
            return Ok(());
        };
        shape.outlines.retain(|points| points.len() > 1);
        for point in shape.outlines.iter_mut().flatten() {
            *point = transform.after(own).apply(*point);
            if !point.length().is_finite() {
                return Err(damaged(format!(
                    "a shape on the layer {name} has a number that is not finite"
                )));
            }
        }
        let points: usize = shape.outlines.iter().map(Vec::len).sum();
        self.sources
            .reserve(4 * size_of::<Shape>() + size_of::<Point>() * points)?;
        if points > 0 {
            layer.shapes.push(shape);
        }
        Ok(())
    }

    fn add_count(&mut self, text: &str, at: Point) {
        let digits = text
            .split_once("number=")
            .and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
        if let Some(Ok(count)) = digits.map(str::parse) {
            self.counts.push((at, count));
        }
    }

    fn add_block(&mut self, insert: &Insert, outer: Transform, layer: &str) -> Result<()> {
        let document = self.document;
        let name = &insert.block_name;
        let block = blocks::named(document, name)?;
        let (sine, cosine) = insert.rotation.sin_cos();
        let turned = Transform {
            x_axis: Point::new(cosine, sine),
            y_axis: Point::new(-sine, cosine),
            origin: flat(insert.insert_point),
        };
        let placed = outer
            .after(Transform::of_normal(insert.normal))
            .after(turned);
        let base = flat(block.base_point);
        for row in 0..insert.row_count.max(1) {
            for column in 0..insert.column_count.max(1) {
                let own = Transform {
                    x_axis: Point::new(insert.x_scale(), 0.0),
                    y_axis: Point::new(0.0, insert.y_scale()),
                    origin: Point::new(
                        f64::from(column) * insert.column_spacing - base.x * insert.x_scale(),
                        f64::from(row) * insert.row_spacing - base.y * insert.y_scale(),
                    ),
                };
                self.sources.budget.step()?;
                for entity in document.entities_in_block(name) {
                    self.add(entity, placed.after(own), layer)?;
                }
            }
        }
        Ok(())
    }
}

fn is_partly_read(entity: &EntityType) -> bool {
    match entity {
        EntityType::Hatch(hatch) => hatch
            .paths
            .iter()
            .flat_map(|path| &path.edges)
            .any(|edge| matches!(edge, BoundaryEdge::Spline(_))),
        EntityType::Spline(_)
        | EntityType::MLine(_)
        | EntityType::Region(_)
        | EntityType::Solid3D(_)
        | EntityType::Body(_)
        | EntityType::Surface(_)
        | EntityType::Face3D(_)
        | EntityType::Mesh(_)
        | EntityType::PolyfaceMesh(_)
        | EntityType::PolygonMesh(_)
        | EntityType::Unknown(_) => true,
        _ => false,
    }
}

/// The shape in the entity's own coordinates, and the way from those to its block's.
fn shape_of(entity: &EntityType) -> Option<(Shape, Transform)> {
    let in_place = |shape: Shape| Some((shape, Transform::NONE));
    let solid = |outlines| Shape {
        outlines,
        is_closed: true,
        is_solid: true,
    };
    let (shape, normal) = match entity {
        EntityType::Line(line) => {
            return in_place(Shape::line(vec![flat(line.start), flat(line.end)], false));
        }
        EntityType::Polyline(line) => {
            return in_place(Shape::line(
                line.vertices
                    .iter()
                    .map(|vertex| flat(vertex.location))
                    .collect(),
                line.is_closed(),
            ));
        }
        EntityType::Polyline3D(line) => {
            return in_place(Shape::line(
                line.vertices
                    .iter()
                    .map(|vertex| flat(vertex.position))
                    .collect(),
                line.flags.closed,
            ));
        }
        EntityType::Spline(spline) => {
            let points = if spline.fit_points.is_empty() {
                &spline.control_points
            } else {
                &spline.fit_points
            };
            return in_place(Shape::line(
                points.iter().map(|&point| flat(point)).collect(),
                spline.flags.closed,
            ));
        }
        EntityType::Ellipse(ellipse) => {
            let ratio = ellipse.minor_axis_ratio.copysign(ellipse.normal.z);
            let angles = [ellipse.start_parameter, ellipse.end_parameter];
            return in_place(Shape::line(
                curves::ellipse(
                    flat(ellipse.center),
                    flat(ellipse.major_axis),
                    ratio,
                    angles,
                ),
                false,
            ));
        }
        EntityType::Circle(circle) => (
            Shape::line(
                curves::arc(flat(circle.center), circle.radius, [0.0; 2]),
                true,
            ),
            circle.normal,
        ),
        EntityType::Arc(arc) => (
            Shape::line(
                curves::arc(
                    flat(arc.center),
                    arc.radius,
                    [arc.start_angle, arc.end_angle],
                ),
                false,
            ),
            arc.normal,
        ),
        EntityType::LwPolyline(line) => {
            let vertices: Vec<_> = line
                .vertices
                .iter()
                .map(|vertex| (plane(vertex.location), vertex.bulge))
                .collect();
            (
                Shape::line(curves::polyline(&vertices, line.is_closed), line.is_closed),
                line.normal,
            )
        }
        EntityType::Polyline2D(line) => {
            let vertices: Vec<_> = line
                .vertices
                .iter()
                .map(|vertex| (flat(vertex.location), vertex.bulge))
                .collect();
            (
                Shape::line(
                    curves::polyline(&vertices, line.is_closed()),
                    line.is_closed(),
                ),
                line.normal,
            )
        }
        EntityType::Hatch(hatch) => (
            solid(hatch.paths.iter().map(curves::boundary).collect()),
            hatch.normal,
        ),
        // Its corners come in the order of a Z.
        EntityType::Solid(quad) => {
            let corners = [
                quad.first_corner,
                quad.second_corner,
                quad.fourth_corner,
                quad.third_corner,
            ];
            (solid(vec![corners.map(flat).to_vec()]), quad.normal)
        }
        _ => return None,
    };
    Some((shape, Transform::of_normal(normal)))
}
