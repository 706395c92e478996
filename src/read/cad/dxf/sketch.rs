//! The shapes of a drawing's model space, by layer, with its blocks put in place. Only what a CAD program shows is kept.

use std::collections::BTreeMap;
use std::io::Cursor;

use acadrust::entities::mtext_format::parse_mtext;
use acadrust::entities::{EntityType, Insert};
use acadrust::notification::NotificationType;
use acadrust::{CadDocument, DwgReader, DxfReader};

use super::curves::{Transform, flat};
use super::shapes::{self, Reading, Shape};
use super::{blocks, clip};
use crate::base::{Error, Format, Result};
use crate::geometry::Point;
use crate::read::cad::damaged;
use crate::read::source::Sources;

/// The parsed document, for each byte of its file. A DWG file is packed.
const BYTES_A_DXF_BYTE: usize = 8;
const BYTES_A_DWG_BYTE: usize = 64;
/// An arc of about so many degrees may be the swing of a door.
const SWING: std::ops::RangeInclusive<f64> = 80.0..=100.0;

/// In the file's own units.
#[derive(Clone)]
pub(in crate::read::cad) struct Sketch {
    /// In the order of their names.
    pub(super) layers: Vec<Layer>,
    pub(super) metres_a_unit: Option<f64>,
    /// From texts such as `number=20`, which is how JuPedSim gives the size of a crowd.
    pub(super) counts: Vec<(Point, u32)>,
    /// The radii of the arcs on layers of doors that may be their swings.
    pub(super) swings: Vec<f64>,
}

#[derive(Clone, Default)]
pub(super) struct Layer {
    pub name: String,
    /// Whether it is frozen or off.
    pub is_hidden: bool,
    pub shapes: Vec<Shape>,
    /// Its entities that are not shown, that cannot be read, and that are only texts and the like.
    pub hidden: usize,
    pub not_read: usize,
    pub annotations: usize,
}

impl Layer {
    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.shapes.iter().flat_map(Shape::points)
    }
}

struct Collector<'a> {
    document: &'a CadDocument,
    sources: &'a Sources<'a>,
    layers: BTreeMap<String, Layer>,
    counts: Vec<(Point, u32)>,
    swings: Vec<f64>,
    /// The outlines that clip the blocks which are being put in place.
    windows: Vec<Vec<Point>>,
}

/// What a block's reference passes on to the entities in it.
#[derive(Clone, Copy)]
struct Within<'a> {
    transform: Transform,
    /// That of what is on layer 0.
    layer: &'a str,
    /// A frozen layer hides all of a block. One that is off only hides what is on it.
    is_frozen: bool,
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
            swings: Vec::new(),
            windows: Vec::new(),
        };
        for entity in document.model_space_entities() {
            collector.add(
                entity,
                Within {
                    transform: Transform::NONE,
                    layer: "0",
                    is_frozen: false,
                },
            )?;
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
            swings: collector.swings,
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
    fn add(&mut self, entity: &EntityType, within: Within<'_>) -> Result<()> {
        self.sources.budget.step()?;
        let common = entity.common();
        if common.invisible {
            return Ok(());
        }
        let name = if common.layer == "0" {
            within.layer
        } else {
            &common.layer
        };
        let flags = self.document.layers.get(name).map(|layer| &layer.flags);
        let is_frozen = flags.is_some_and(|flags| flags.frozen);
        if let EntityType::Insert(insert) = entity {
            return self.add_block(
                insert,
                Within {
                    layer: name,
                    is_frozen: within.is_frozen || is_frozen,
                    ..within
                },
            );
        }
        let is_hidden = is_frozen || flags.is_some_and(|flags| flags.off);
        let reading = (!is_hidden && !within.is_frozen).then(|| shapes::read(entity));
        let mut shown = None;
        if let Some(Reading::Shape(shape, own)) = &reading {
            shown = self.placed(shape.clone(), within.transform.after(*own), name)?;
        }
        match entity {
            EntityType::MText(text) if reading.is_some() => self.add_count(
                &parse_mtext(&text.value, true).to_plain_text(),
                within.transform.apply(flat(text.insertion_point)),
            ),
            EntityType::Text(text) if reading.is_some() => self.add_count(
                &text.value,
                within.transform.apply(flat(text.insertion_point)),
            ),
            EntityType::Arc(arc)
                if shown.is_some()
                    && is_of_doors(name)
                    && SWING.contains(
                        &(arc.end_angle - arc.start_angle)
                            .to_degrees()
                            .rem_euclid(360.0),
                    ) =>
            {
                self.swings
                    .push(arc.radius * within.transform.x_axis.length());
            }
            _ => {}
        }
        let layer = self.layers.entry(name.to_owned()).or_insert_with(|| Layer {
            name: name.to_owned(),
            is_hidden,
            ..Layer::default()
        });
        match (shown, reading) {
            (Some(shape), _) => layer.shapes.push(shape),
            (None, Some(Reading::Annotation)) => layer.annotations += 1,
            (None, Some(Reading::NotRead)) => layer.not_read += 1,
            (None, _) => layer.hidden += 1,
        }
        Ok(())
    }

    /// What is seen of a shape, in the drawing's coordinates.
    fn placed(&self, mut shape: Shape, transform: Transform, layer: &str) -> Result<Option<Shape>> {
        shape.outlines.retain(|points| points.len() > 1);
        shape.transform(transform);
        if shape.points().any(|point| !point.length().is_finite()) {
            return Err(damaged(format!(
                "a shape on the layer {layer} has a number that is not finite"
            )));
        }
        let points = shape.points().count();
        self.sources
            .reserve(4 * size_of::<Shape>() + 2 * size_of::<Point>() * points)?;
        self.sources
            .budget
            .spend(points * self.windows.iter().map(Vec::len).sum::<usize>())?;
        let whole = (!shape.outlines.is_empty()).then_some(shape);
        Ok(self
            .windows
            .iter()
            .fold(whole, |shape, window| clip::clipped(shape?, window)))
    }

    fn add_count(&mut self, text: &str, at: Point) {
        let digits = text
            .split_once("number=")
            .and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
        let is_shown = self
            .windows
            .iter()
            .all(|window| crate::geometry::polygon::holds(window, at));
        if let (Some(Ok(count)), true) = (digits.map(str::parse), is_shown) {
            self.counts.push((at, count));
        }
    }

    fn add_block(&mut self, insert: &Insert, within: Within<'_>) -> Result<()> {
        let document = self.document;
        let name = &insert.block_name;
        let block = blocks::named(document, name)?;
        let (sine, cosine) = insert.rotation.sin_cos();
        let turned = Transform {
            x_axis: Point::new(cosine, sine),
            y_axis: Point::new(-sine, cosine),
            origin: flat(insert.insert_point),
        };
        let placed = within
            .transform
            .after(Transform::of_normal(insert.normal))
            .after(turned);
        let base = flat(block.base_point);
        let window = clip::of_insert(document, insert);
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
                let (transform, outer_windows) = (placed.after(own), self.windows.len());
                self.windows.extend(window.iter().map(|window| {
                    window
                        .iter()
                        .map(|&corner| transform.apply(corner))
                        .collect()
                }));
                for entity in document.entities_in_block(name) {
                    self.add(
                        entity,
                        Within {
                            transform,
                            ..within
                        },
                    )?;
                }
                self.windows.truncate(outer_windows);
            }
        }
        Ok(())
    }
}

/// In English, German, French, Dutch and Spanish.
fn is_of_doors(layer: &str) -> bool {
    let name = layer.to_lowercase();
    ["door", "tür", "tuer", "porte", "deur", "puerta"]
        .iter()
        .any(|word| name.contains(word))
}
