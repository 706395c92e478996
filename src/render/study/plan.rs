//! The plan of one storey, with its rooms' names, its ways out, the longest walks and the queues as built.

use maud::{Markup, html};

use super::tables::signed;
use crate::answer::study::{PassageKind, Room, Study};
use crate::base::Limited;
use crate::base::text::{decimal, printable};
use crate::geometry::{Bounds, Point};
use crate::map::{Map, Pos};
use crate::render::context::Context;
use crate::render::picture::floor_plan::{png_url, round_length};
use crate::render::picture::layout::short;

/// A plan is printed within so many heights of its letters, across and down.
const LETTERS_ACROSS: f64 = 90.0;
const LETTERS_DOWN: f64 = 70.0;
/// A letter is about so wide for its height.
const LETTER_WIDTH: f64 = 0.58;
const LINE: f64 = 1.15;
/// In metres.
const WALL: f64 = 0.6;
const MOST_WALKS: usize = 3;
const MOST_QUEUES: usize = 8;
/// A shorter wait, in seconds, is not drawn.
const LEAST_WAIT: u32 = 5;

/// Its units are those of a study's points: the pixels of a plan, or the cells of a grid.
struct Sheet<'a> {
    map: &'a Map,
    study: &'a Study,
    floor: u32,
    units_a_cell: f64,
    letter: f64,
    /// What is written so far, which nothing else may cover.
    taken: Vec<Bounds>,
}

pub(super) fn plan(context: &Context<'_>, study: &Study, floor: u32) -> Limited<Markup> {
    let map = context.map;
    let units_a_cell = map
        .sheet(floor)
        .map_or(1.0, |sheet| sheet.placement.pixels_a_cell());
    let mut sheet = Sheet {
        map,
        study,
        floor,
        units_a_cell,
        letter: 0.0,
        taken: Vec::new(),
    };
    let bounds = sheet.bounds();
    let letter = (bounds.size().x / LETTERS_ACROSS).max(bounds.size().y / LETTERS_DOWN);
    sheet.letter = letter;
    let frame = bounds.grown(2.0 * letter);
    let view = [
        frame.least.x,
        frame.least.y,
        frame.size().x,
        frame.size().y + 2.0 * letter,
    ]
    .map(decimal)
    .join(" ");
    context.charge_elements(
        sheet.rooms().count() + study.passages.len() / map.floors() as usize,
        "",
    )?;
    // What is placed first gets the best spots.
    let (signs, names, queues, walks) =
        (sheet.signs(), sheet.names(), sheet.queues(), sheet.walks());
    Ok(html! {
        svg.plan viewBox=(view) font-size=(letter) stroke-width=(0.18 * letter) role="img" aria-label=(printable(&map.floor_title(floor))) {
            (sheet.walls(context)?)
            (walks)
            (queues)
            (names)
            (signs)
            (sheet.scale_bar(frame))
        }
    })
}

impl<'a> Sheet<'a> {
    fn rooms(&self) -> impl Iterator<Item = (usize, &'a Room)> + use<'a> {
        let floor = self.floor;
        (1..)
            .zip(&self.study.rooms)
            .filter(move |(_, room)| room.at.floor == floor)
    }

    fn point(&self, at: Pos) -> Point {
        let cell = self.map.cell_at(at);
        let of_mark = cell
            .and_then(|cell| self.map.mark(cell))
            .map(|mark| mark.bounds.centre());
        let anchor = || cell.and_then(|cell| self.map.anchor(cell));
        of_mark
            .or_else(anchor)
            .unwrap_or(Point::new(f64::from(at.x) + 0.5, f64::from(at.y) + 0.5))
    }

    /// A room's rectangle.
    fn bounds_of(&self, room: &Room) -> Bounds {
        let [x, y, width, height] = room.rect.map(f64::from);
        let corners = [Point::new(x, y), Point::new(x + width, y + height)];
        let [least, most] = corners.map(|corner| {
            self.map
                .sheet(self.floor)
                .map_or(corner, |sheet| sheet.placement.to_pixels(corner))
        });
        Bounds::round(least, most)
    }

    /// That round the rooms and passages of the floor, with their walls.
    fn bounds(&self) -> Bounds {
        let passages = self
            .study
            .passages
            .iter()
            .filter(|passage| passage.at.floor == self.floor);
        let points = passages.map(|passage| self.point(passage.at));
        let corners = self
            .rooms()
            .flat_map(|(_, room)| self.bounds_of(room).corners());
        let whole =
            Point::new(self.map.width().into(), self.map.height().into()) * self.units_a_cell;
        let wall = self.units_a_cell * (WALL / self.map.cell_size).max(1.0);
        Bounds::of(points.chain(corners)).map_or(Bounds::round(Point::default(), whole), |bounds| {
            bounds.grown(wall)
        })
    }

    fn walls(&self, context: &Context<'_>) -> Limited<Markup> {
        let map = self.map;
        if let (Some(plans), Some(sheet)) = (&map.plans, map.sheet(self.floor)) {
            let url = png_url(context, &plans.source.pngs[&self.floor])?;
            let [width, height] = sheet.placement.pixels;
            return Ok(html! { image width=(width) height=(height) href=(url) {} });
        }
        let mut data = String::new();
        for y in 0..map.height() as usize {
            let is_solid = |tile: &crate::map::TileId| map.tiles[*tile].kind.is_solid();
            let mut x = 0;
            for run in map
                .row(y, self.floor as usize)
                .chunk_by(|a, b| is_solid(a) == is_solid(b))
            {
                if is_solid(&run[0]) {
                    context.charge_numbers(4)?;
                    data += &format!("M{x} {y}h{0}v1h-{0}z", run.len());
                }
                x += run.len();
            }
        }
        Ok(html! { path.walls d=(data) {} })
    }

    /// The rectangle of so many letters and lines that is nearest to a point, covers nothing, and passes a test.
    fn free_spot(
        &self,
        wanted: Point,
        letters: usize,
        lines: usize,
        fits: impl Fn(Bounds) -> bool,
    ) -> Option<Bounds> {
        let half = Point::new(letters as f64 * LETTER_WIDTH + 0.5, lines as f64 * LINE)
            * (self.letter / 2.0);
        let steps = [0.0, -1.0, 1.0, -2.0, 2.0];
        let mut shifts = steps
            .map(|down| steps.map(|across| Point::new(1.7 * across, 1.4 * down)))
            .concat();
        shifts.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let spots = shifts.into_iter().map(|shift| wanted + shift * self.letter);
        let mut spots = spots.map(|middle| Bounds::round(middle - half, middle + half));
        spots.find(|&spot| fits(spot) && !self.taken.iter().any(|other| other.overlaps(spot)))
    }

    /// Takes a spot for one line, and returns its middle.
    fn place(&mut self, wanted: Point, letters: usize) -> Point {
        let spot = self.free_spot(wanted, letters, 1, |_| true);
        self.taken.extend(spot);
        spot.map_or(wanted, Bounds::centre)
    }

    /// A flight's sign stands at both its ends.
    fn signs(&mut self) -> Markup {
        let mut signs = Vec::new();
        for (sign, passage) in signed(self.study)
            .into_iter()
            .filter(|(sign, _)| !sign.is_empty())
        {
            let below = self.map.cell_at(passage.at).and_then(|cell| {
                let listed = self
                    .map
                    .flights
                    .iter()
                    .find(|(end, _)| self.map.tile(**end).family == self.map.tile(cell).family);
                listed
                    .map(|(_, end)| end.other)
                    .or(self.map.stairs_below(cell))
            });
            let foot = below.map(|cell| self.map.pos(cell));
            let is_taken = |at: &Pos| self.study.passages.iter().any(|other| other.at == *at);
            let ends = [Some(passage.at), foot.filter(|at| !is_taken(at))];
            for at in ends
                .into_iter()
                .flatten()
                .filter(|at| at.floor == self.floor)
                .collect::<Vec<_>>()
            {
                let middle = self.place(self.point(at), sign.len());
                signs.push((middle, sign.clone(), passage.kind == PassageKind::Exit));
            }
        }
        let letter = self.letter;
        html! {
            @for (middle, sign, is_exit) in signs {
                @let width = (sign.len() as f64 * LETTER_WIDTH + 0.7) * letter;
                g.sign.exit[is_exit] {
                    rect x=(middle.x - width / 2.0) y=(middle.y - 0.65 * letter) width=(width) height=(1.3 * letter) rx=(0.2 * letter) {}
                    text x=(middle.x) y=(middle.y) { (sign) }
                }
            }
        }
    }

    fn queues(&mut self) -> Markup {
        let all = self
            .study
            .cases
            .first()
            .map_or(&[][..], |case| &case.queues);
        let own = all
            .iter()
            .filter(|queue| queue.at.floor == self.floor && queue.longest_wait >= LEAST_WAIT);
        let mut circles = Vec::new();
        for queue in own.take(MOST_QUEUES).collect::<Vec<_>>() {
            let middle = self.point(queue.at);
            // The floor that they stand on at two a square metre, but large enough to be seen.
            let metres = (queue.longest_queue as f64 / 2.0 / std::f64::consts::PI).sqrt();
            let radius = (metres / self.map.cell_size * self.units_a_cell)
                .clamp(1.4 * self.letter, 8.0 * self.letter);
            let label = format!("{} s", queue.longest_wait);
            circles.push((middle, radius, self.place(middle, label.len()), label));
        }
        html! {
            @for (middle, radius, ..) in &circles {
                circle.queue cx=(middle.x) cy=(middle.y) r=(radius) {}
            }
            @for (.., at, label) in circles {
                text.wait x=(at.x) y=(at.y) { (label) }
            }
        }
    }

    /// The longest few that start well apart.
    fn walks(&mut self) -> Markup {
        let mut rooms: Vec<&Room> = self
            .rooms()
            .map(|(_, room)| room)
            .filter(|room| room.walk.len() > 1)
            .collect();
        rooms.sort_by(|a, b| b.travel.unwrap_or(0.0).total_cmp(&a.travel.unwrap_or(0.0)));
        let mut walks: Vec<(&Room, Point, Point, String)> = Vec::new();
        for room in rooms {
            let from = Point::new(room.walk[0][0], room.walk[0][1]);
            if walks.len() < MOST_WALKS
                && walks
                    .iter()
                    .all(|(_, other, ..)| other.distance(from) > 15.0 * self.letter)
            {
                let label = format!("{:.1} m", room.travel.unwrap_or(0.0));
                let at = self.place(from - Point::new(0.0, 1.1 * self.letter), label.len());
                walks.push((room, from, at, label));
            }
        }
        html! {
            @for (room, from, at, label) in walks {
                g.walk {
                    polyline points=(room.walk.iter().map(|[x, y]| format!("{x},{y} ")).collect::<String>()) {}
                    circle cx=(from.x) cy=(from.y) r=(0.3 * self.letter) {}
                    text x=(at.x) y=(at.y) { (label) }
                }
            }
        }
    }

    /// Each room has its number and, if that fits, its name.
    fn names(&mut self) -> Markup {
        let mut labels = Vec::new();
        for (number, room) in self.rooms() {
            let (middle, bounds) = (self.point(room.at), self.bounds_of(room));
            let letters = ((bounds.size().x / self.letter - 0.5) / LETTER_WIDTH) as usize;
            let name = printable(&room.name);
            let options = textwrap::Options::new(letters.clamp(1, 24)).break_words(false);
            let mut lines = vec![number.to_string()];
            lines.extend(textwrap::wrap(&name, options).into_iter().map(String::from));
            let widest = lines
                .iter()
                .map(|line| line.chars().count())
                .max()
                .unwrap_or(0);
            let is_inside = |spot: Bounds| {
                room.is_named && bounds.contains(spot.least) && bounds.contains(spot.most)
            };
            if let Some(spot) = self.free_spot(middle, widest, lines.len(), is_inside) {
                self.taken.push(spot);
                labels.push((spot.centre(), lines, room.passes));
            } else {
                lines.truncate(1);
                labels.push((self.place(middle, lines[0].len()), lines, room.passes));
            }
        }
        html! {
            @for (middle, lines, passes) in labels {
                @for (index, line) in lines.iter().enumerate() {
                    @let y = middle.y + (index as f64 - (lines.len() - 1) as f64 / 2.0) * LINE * self.letter;
                    text.room.numbered[index == 0].fails[!passes] x=(short(middle.x)) y=(short(y)) { (line) }
                }
            }
        }
    }

    fn scale_bar(&self, frame: Bounds) -> Markup {
        let units_a_metre = self.units_a_cell / self.map.cell_size;
        let metres = round_length(frame.size().x / 5.0 / units_a_metre);
        let (x, y, tick) = (
            frame.least.x + 2.0 * self.letter,
            frame.most.y + self.letter,
            0.5 * self.letter,
        );
        let length = metres * units_a_metre;
        html! {
            path.scale d=(format!("M{x} {y}m0 -{tick}v{tick}h{length}v-{tick}")) {}
            text x=(x + length + 2.2 * self.letter) y=(y - 0.5 * tick) { (decimal(metres)) " m" }
        }
    }
}
