//! Makes sections of the gates and exits that are marked, and finds where exits and landings are reached.

use index_vec::{IndexVec, index_vec};

use super::carver::{Carver, Piece};
use super::{Drawn, FixtureId, MOST_LANES, Owner, Port, Section, SectionId, lane_middles};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::geometry::free_space::locate::locate;
use crate::geometry::{Point, Segment};

/// Marks whose spans come within this many metres of each other stand in one opening.
const TOUCHING: f64 = 0.3;
/// An exit or landing is reached at points this many metres apart, or at about so many if it is large.
const PORT_SPACING: f64 = 0.6;
const MOST_PORTS: f64 = 64.0;
/// A lane of a gate passes at least this many people a second, so that none has long to wait for its turn.
const LEAST_LANE_PACE: f64 = 2.0;

pub(super) struct Doors {
    pub sections: IndexVec<SectionId, Section>,
    pub ports: IndexVec<FixtureId, Vec<Port>>,
    /// The lines of the openings that have been cut.
    pub openings: Vec<Segment>,
}

/// The marks of one opening. They stand side by side, or one behind another.
struct Row {
    line: Segment,
    marks: Vec<(FixtureId, Segment)>,
}

pub(super) fn cut(carver: &mut Carver, drawn: Drawn<'_>, budget: &Budget) -> Limited<Doors> {
    let rows = rows(drawn, budget)?;
    let rims = rims(drawn, budget)?;
    let middles = rows.iter().map(|row| row.line.middle());
    let points: Vec<Point> = middles
        .chain(rims.iter().map(|&(_, point)| point))
        .collect();
    let triangles = locate(carver.mesh(), &points, budget)?;

    let mut cuts = Vec::new();
    for (row, &triangle) in rows.iter().zip(&triangles) {
        if let Some(triangle) = triangle {
            cuts.push((row, carver.cut(row.line, triangle, drawn.scale, budget)?));
        }
    }
    let mut doors = Doors {
        sections: IndexVec::new(),
        ports: index_vec![Vec::new(); drawn.fixtures.len()],
        openings: Vec::new(),
    };
    for (row, pieces) in cuts.iter().filter(|(_, pieces)| !pieces.is_empty()) {
        doors.add_row(carver, row, pieces, drawn);
    }
    for (&(fixture, at), &triangle) in rims.iter().zip(&triangles[rows.len()..]) {
        if let Some(triangle) = triangle {
            let triangle = carver.part_with(triangle, at);
            doors.ports[fixture].push(Port { at, triangle });
        }
    }
    Ok(doors)
}

/// The points round each exit and landing. What sticks out past a gate is left out, or it would be a way round.
fn rims(drawn: Drawn<'_>, budget: &Budget) -> Limited<Vec<(FixtureId, Point)>> {
    let mut rims = Vec::new();
    for (id, fixture) in drawn.fixtures.iter_enumerated() {
        if !fixture.is_destination {
            continue;
        }
        let bounds = fixture.figure.bounds;
        budget.spend(drawn.fixtures.len() + fixture.figure.bytes())?;
        let gates = drawn.fixtures.iter().filter(|other| !other.is_destination);
        let gates: Vec<Segment> = gates
            .filter_map(|gate| gate.span.filter(|span| span.bounds().overlaps(bounds)))
            .collect();
        let perimeter = 2.0 * (bounds.size().x + bounds.size().y);
        let spacing = (PORT_SPACING / drawn.scale).max(perimeter / MOST_PORTS);
        for point in fixture.figure.rim(spacing) {
            let from_middle = Segment::new(bounds.centre(), point);
            if !gates.iter().any(|gate| gate.crosses(from_middle)) {
                rims.push((id, point));
            }
        }
    }
    Ok(rims)
}

fn rows(drawn: Drawn<'_>, budget: &Budget) -> Limited<Vec<Row>> {
    let fixtures = drawn.fixtures.iter_enumerated();
    let spans: Vec<(FixtureId, Segment)> = fixtures
        .filter_map(|(id, fixture)| Some((id, fixture.span.filter(|span| span.length() > 0.0)?)))
        .collect();
    let mut joined = UnionFind::new(spans.len(), budget)?;
    for (index, &(_, span)) in spans.iter().enumerate() {
        budget.spend(index)?;
        let near = span.bounds().grown(TOUCHING / drawn.scale);
        for (earlier, &(_, other)) in spans[..index].iter().enumerate() {
            if near.overlaps(other.bounds()) && are_in_one_opening(span, other, drawn) {
                joined.join(index, earlier);
            }
        }
    }
    let mut groups = vec![Vec::new(); spans.len()];
    for (index, &mark) in spans.iter().enumerate() {
        groups[joined.find(index)].push(mark);
    }

    let mut rows = Vec::new();
    for marks in groups.into_iter().filter(|marks| !marks.is_empty()) {
        let (_, first) = marks[0];
        let (mut least, mut most) = (0.0_f64, 1.0_f64);
        for end in marks.iter().flat_map(|&(_, span)| [span.from, span.to]) {
            least = least.min(first.share_of(end));
            most = most.max(first.share_of(end));
        }
        let line = Segment::new(first.at(least), first.at(most));
        rows.push(Row { line, marks });
    }
    Ok(rows)
}

fn are_in_one_opening(span: Segment, other: Segment, drawn: Drawn<'_>) -> bool {
    let nearest = other.nearest_to(span.middle());
    span.is_parallel_to(other)
        && nearest.distance(span.nearest_to(nearest)) * drawn.scale <= TOUCHING
        && drawn
            .bitmap
            .is_clear(Segment::new(span.middle(), other.middle()))
}

impl Doors {
    fn add_row(&mut self, carver: &mut Carver, row: &Row, pieces: &[Piece], drawn: Drawn<'_>) {
        self.openings.push(row.line);
        let mut left = row.marks.clone();
        while let Some(&(_, span)) = left.first() {
            let is_in_line = |(_, other): &mut (FixtureId, Segment)| {
                (0.0..=1.0).contains(&span.share_of(other.middle()))
            };
            let mut column: Vec<_> = left.extract_if(.., is_in_line).collect();
            // From the right of the line to its left, as the ports of a lane are.
            let to_the_left = |&(id, _): &(FixtureId, Segment)| {
                let centre = drawn.fixtures[id].figure.bounds.centre();
                (centre - row.line.from).cross(row.line.direction())
            };
            column.sort_by(|a, b| to_the_left(a).total_cmp(&to_the_left(b)));

            let mut before = None;
            for (index, &(id, own_span)) in column.iter().enumerate() {
                let mut section = section_of(carver, id, own_span, pieces, drawn);
                let is_last = index + 1 == column.len();
                let after = (!is_last).then(|| carver.add_point_region(pieces[0].between[0]));
                for [right, left] in &mut section.lanes {
                    right.triangle = before.unwrap_or(right.triangle);
                    left.triangle = after.unwrap_or(left.triangle);
                }
                before = after;
                if drawn.fixtures[id].is_destination {
                    self.ports[id].extend(section.lanes.iter().flatten());
                }
                self.sections.push(section);
            }
        }
    }
}

fn section_of(
    carver: &Carver,
    id: FixtureId,
    span: Segment,
    pieces: &[Piece],
    drawn: Drawn<'_>,
) -> Section {
    let metres = span.length() * drawn.scale;
    let most_lanes = ((drawn.fixtures[id].pace / LEAST_LANE_PACE) as usize).min(MOST_LANES);
    let lane = |share: f64| {
        let wanted = span.at(share);
        let distance = |piece: &&Piece| piece.line.nearest_to(wanted).distance(wanted).to_bits();
        let piece = pieces
            .iter()
            .min_by_key(distance)
            .expect("a cut has pieces");
        let at = piece.line.nearest_to(wanted);
        carver
            .parts_beside(piece, at)
            .map(|triangle| Port { at, triangle })
    };
    Section {
        span,
        width: (100.0 * metres).round() / 100.0,
        owner: Owner::Fixture(id),
        lanes: lane_middles(metres, most_lanes).map(lane).collect(),
    }
}
