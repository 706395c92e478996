//! What each kind of entity draws.

use acadrust::entities::{EntityType, MLine, VertexFlags};

use super::curves::{self, Transform, flat, plane};
use super::splines;
use crate::geometry::polygon::edges;
use crate::geometry::{Point, Segment};

/// The ends of an outline meet if they are no further apart than this share of its length.
const CLOSED_WITHIN: f64 = 1e-6;
/// A sharp corner of a wide line sticks out by no more than so many times half its width.
const LONGEST_MITRE: f64 = 4.0;

#[derive(Clone, Default)]
pub(super) struct Shape {
    /// One or, for a hatch, several. What they hold goes by the even-odd rule.
    pub outlines: Vec<Vec<Point>>,
    pub is_closed: bool,
    pub is_solid: bool,
    /// The lines that are seen, where those are not its outlines.
    pub strokes: Option<Vec<Segment>>,
    /// The solid pieces of a line that has a width.
    pub bands: Vec<Vec<Point>>,
}

pub(super) enum Reading {
    /// In the entity's own coordinates, with the way from those to its block's.
    Shape(Shape, Transform),
    /// A text, a dimension or the like, which stands in nobody's way.
    Annotation,
    /// It may be anything, a wall too.
    NotRead,
}

/// A vertex of a polyline, with the bulge and the two widths of the stretch that begins there.
struct Vertex {
    point: Point,
    bulge: f64,
    widths: [f64; 2],
}

impl Shape {
    pub(super) fn line(points: Vec<Point>, is_closed: bool) -> Self {
        let length: f64 = points
            .windows(2)
            .map(|pair| pair[0].distance(pair[1]))
            .sum();
        let ends_meet = points.len() > 3
            && points[0].distance(points[points.len() - 1]) <= CLOSED_WITHIN * length;
        Self {
            is_closed: (is_closed && points.len() > 2) || ends_meet,
            outlines: vec![points],
            ..Self::default()
        }
    }

    fn solid(outlines: Vec<Vec<Point>>) -> Self {
        Self {
            outlines,
            is_closed: true,
            is_solid: true,
            ..Self::default()
        }
    }

    /// Those of its outlines.
    pub(super) fn edges(&self) -> impl Iterator<Item = Segment> {
        let own =
            |points| edges(points).take(points.len().saturating_sub(usize::from(!self.is_closed)));
        self.outlines.iter().map(Vec::as_slice).flat_map(own)
    }

    /// Those that are seen.
    pub(super) fn lines(&self) -> Vec<Segment> {
        self.strokes
            .clone()
            .unwrap_or_else(|| self.edges().collect())
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        let ends = self
            .strokes
            .iter()
            .flatten()
            .flat_map(|line| [line.from, line.to]);
        self.outlines
            .iter()
            .chain(&self.bands)
            .flatten()
            .copied()
            .chain(ends)
    }

    pub(super) fn transform(&mut self, transform: Transform) {
        let ends = self
            .strokes
            .iter_mut()
            .flatten()
            .flat_map(|line| [&mut line.from, &mut line.to]);
        for point in self
            .outlines
            .iter_mut()
            .chain(&mut self.bands)
            .flatten()
            .chain(ends)
        {
            *point = transform.apply(*point);
        }
    }
}

/// Only what is known to be harmless is an annotation.
pub(super) fn read(entity: &EntityType) -> Reading {
    use EntityType as E;
    let in_place = |shape: Shape| Reading::Shape(shape, Transform::NONE);
    let (shape, normal) = match entity {
        E::Line(line) => {
            return in_place(Shape::line(vec![flat(line.start), flat(line.end)], false));
        }
        E::Polyline(line) => {
            return in_place(Shape::line(
                line.vertices
                    .iter()
                    .map(|vertex| flat(vertex.location))
                    .collect(),
                line.is_closed(),
            ));
        }
        E::Polyline3D(line) => {
            return in_place(Shape::line(
                line.vertices
                    .iter()
                    .map(|vertex| flat(vertex.position))
                    .collect(),
                line.flags.closed,
            ));
        }
        E::Spline(spline) => {
            return splines::of_entity(spline).map_or(Reading::NotRead, |points| {
                in_place(Shape::line(points, spline.flags.closed))
            });
        }
        E::MLine(line) => return multiline(line).map_or(Reading::NotRead, in_place),
        E::Ellipse(ellipse) => {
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
        E::Circle(circle) => (
            Shape::line(
                curves::arc(flat(circle.center), circle.radius, [0.0; 2]),
                true,
            ),
            circle.normal,
        ),
        E::Arc(arc) => (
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
        E::LwPolyline(line) => {
            let vertex = |own: &acadrust::entities::LwVertex| Vertex {
                point: plane(own.location),
                bulge: own.bulge,
                widths: own_or([own.start_width, own.end_width], [line.constant_width; 2]),
            };
            (
                polyline(
                    &Vec::from_iter(line.vertices.iter().map(vertex)),
                    line.is_closed,
                ),
                line.normal,
            )
        }
        E::Polyline2D(line) => {
            // A smoothed one has the frame that it was made from as well.
            let drawn = line
                .vertices
                .iter()
                .filter(|own| own.flags.bits() & VertexFlags::SPLINE_CONTROL.bits() == 0);
            let vertices = drawn.map(|own| Vertex {
                point: flat(own.location),
                bulge: own.bulge,
                widths: own_or(
                    [own.start_width, own.end_width],
                    [line.start_width, line.end_width],
                ),
            });
            (
                polyline(&Vec::from_iter(vertices), line.is_closed()),
                line.normal,
            )
        }
        E::Hatch(hatch) => match hatch.paths.iter().map(curves::boundary).collect() {
            Some(outlines) => (Shape::solid(outlines), hatch.normal),
            None => return Reading::NotRead,
        },
        // Its corners come in the order of a Z.
        E::Solid(quad) => {
            let corners = [
                quad.first_corner,
                quad.second_corner,
                quad.fourth_corner,
                quad.third_corner,
            ];
            (Shape::solid(vec![corners.map(flat).to_vec()]), quad.normal)
        }
        E::Point(_)
        | E::Text(_)
        | E::MText(_)
        | E::Dimension(_)
        | E::Leader(_)
        | E::MultiLeader(_)
        | E::Tolerance(_)
        | E::Table(_)
        | E::AttributeDefinition(_)
        | E::AttributeEntity(_)
        | E::Ray(_)
        | E::XLine(_)
        | E::Viewport(_)
        | E::Wipeout(_)
        | E::Light(_)
        | E::Block(_)
        | E::BlockEnd(_)
        | E::Seqend(_)
        | E::SectionSymbol(_)
        | E::ViewBorder(_) => return Reading::Annotation,
        _ => return Reading::NotRead,
    };
    Reading::Shape(shape, Transform::of_normal(normal))
}

fn own_or(own: [f64; 2], of_the_line: [f64; 2]) -> [f64; 2] {
    if own == [0.0; 2] { of_the_line } else { own }
}

fn polyline(vertices: &[Vertex], is_closed: bool) -> Shape {
    let bulges: Vec<(Point, f64)> = vertices
        .iter()
        .map(|vertex| (vertex.point, vertex.bulge))
        .collect();
    let mut shape = Shape::line(curves::polyline(&bulges, is_closed), is_closed);
    if vertices.iter().all(|vertex| vertex.widths == [0.0; 2]) {
        return shape;
    }
    // Each straight piece, with its two widths.
    let mut pieces: Vec<(Segment, [f64; 2])> = Vec::new();
    let nexts = vertices
        .iter()
        .cycle()
        .skip(1)
        .take(vertices.len() - usize::from(!is_closed));
    for (vertex, next) in vertices.iter().zip(nexts) {
        let points = curves::polyline(&[(vertex.point, vertex.bulge), (next.point, 0.0)], false);
        let [first, last] = vertex.widths;
        let width =
            |index: usize| first + (last - first) * index as f64 / (points.len() - 1) as f64;
        for (index, pair) in points
            .windows(2)
            .enumerate()
            .filter(|(_, pair)| pair[0] != pair[1])
        {
            pieces.push((
                Segment::new(pair[0], pair[1]),
                [width(index), width(index + 1)],
            ));
        }
    }
    for (index, &(line, widths)) in pieces.iter().enumerate() {
        let normal = line.direction().normal();
        let mitre = |other: Option<&(Segment, [f64; 2])>| {
            let sum = normal + other.map_or(normal, |(other, _)| other.direction().normal());
            let length = 2.0 / sum.length();
            if length <= LONGEST_MITRE {
                sum * (length / sum.length())
            } else {
                normal
            }
        };
        let before = index
            .checked_sub(1)
            .and_then(|before| pieces.get(before))
            .or(pieces.last().filter(|_| is_closed));
        let after = pieces
            .get(index + 1)
            .or(pieces.first().filter(|_| is_closed));
        let (first, last) = (
            mitre(before) * (widths[0] / 2.0),
            mitre(after) * (widths[1] / 2.0),
        );
        shape.bands.push(vec![
            line.from - first,
            line.to - last,
            line.to + last,
            line.from + first,
        ]);
    }
    shape.strokes = Some(Vec::new());
    shape
}

/// Each of its lines lies so far along the mitre of each vertex as its first number says. The later numbers are where
/// it begins, breaks off, goes on, and so on. Between its outer lines it is solid, unless they are broken for a door.
fn multiline(line: &MLine) -> Option<Shape> {
    let mut shape = Shape::line(
        line.vertices
            .iter()
            .map(|vertex| flat(vertex.position))
            .collect(),
        line.is_closed(),
    );
    let mut strokes = Vec::new();
    let nexts = line.vertices.iter().cycle().skip(1).take(
        line.vertices
            .len()
            .checked_sub(usize::from(!line.is_closed()))?,
    );
    for (vertex, next) in line.vertices.iter().zip(nexts) {
        let mut parallels = Vec::new();
        for (own, other) in vertex.segments.iter().zip(&next.segments) {
            let (offset, next_offset) = (*own.parameters.first()?, *other.parameters.first()?);
            let whole = Segment::new(
                flat(vertex.position) + flat(vertex.miter) * offset,
                flat(next.position) + flat(next.miter) * next_offset,
            );
            parallels.push((offset, whole, &own.parameters[1..]));
        }
        parallels.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (&(_, right, _), &(_, left, _)) = (parallels.first()?, parallels.last()?);
        if parallels.iter().all(|(.., stops)| stops.len() <= 1) {
            shape
                .bands
                .push(vec![right.from, right.to, left.to, left.from]);
            continue;
        }
        for (_, whole, stops) in parallels
            .into_iter()
            .filter(|(_, whole, _)| whole.length() > 0.0)
        {
            let at = |distance: Option<&f64>| {
                distance.map_or(whole.to, |distance| whole.at(distance / whole.length()))
            };
            let stops = if stops.is_empty() { &[0.0] } else { stops };
            strokes.extend(
                stops
                    .chunks(2)
                    .map(|dash| Segment::new(at(dash.first()), at(dash.get(1)))),
            );
        }
    }
    shape.strokes = Some(strokes);
    Some(shape)
}
