//! A floor as rows and columns of bits, its corners, and which of them a cell sees.

use super::bits::Bits;
use crate::algo::sets::Ones;
use crate::base::{Budget, Limited, List};
use crate::map::{Cell, Map, Pos, TileId, WALL};

/// A time in whole parts of a step.
pub(super) type Length = u64;

/// These two are a convergent of √2. So sums of them sort exactly as the true lengths do, ties included, up to more
/// steps than a map has cells.
pub(super) const STRAIGHT: Length = 1_311_738_121;
const DIAGONAL: Length = 1_855_077_841;

/// The steps, clockwise from the east. The odd ones are diagonal.
const HEADINGS: [[i32; 2]; 8] = [
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
    [0, -1],
    [1, -1],
];

/// A bit for each of [`HEADINGS`].
pub(super) type Headings = u8;
pub(super) const ALL_HEADINGS: Headings = 0xff;

/// A cell, counted from the wall that is drawn round the floor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Spot {
    x: i32,
    y: i32,
}

impl Spot {
    #[inline]
    pub(super) fn of(map: &Map, cell: Cell) -> Self {
        let at = map.pos(cell);
        Self {
            x: at.x as i32 + 1,
            y: at.y as i32 + 1,
        }
    }

    #[inline]
    pub(super) fn pos(self) -> Pos {
        Pos::from([self.x as u32 - 1, self.y as u32 - 1])
    }

    #[inline]
    pub(super) fn moved(self, [across, down]: [i32; 2], steps: u32) -> Self {
        Self {
            x: self.x + across * steps as i32,
            y: self.y + down * steps as i32,
        }
    }

    /// The length of a shortest walk on an empty floor.
    #[inline]
    pub(super) fn octile(self, other: Self) -> Length {
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        Length::from(across.min(down)) * (DIAGONAL - STRAIGHT)
            + Length::from(across.max(down)) * STRAIGHT
    }

    pub(super) fn steps_to(self, other: Self) -> usize {
        self.x.abs_diff(other.x).max(self.y.abs_diff(other.y)) as usize
    }

    /// Such a walk, as a diagonal step and a straight one, with how often each is taken.
    pub(super) fn runs_to(self, other: Self) -> [([i32; 2], u32); 2] {
        let (across, down) = (self.x.abs_diff(other.x), self.y.abs_diff(other.y));
        let diagonal = [(other.x - self.x).signum(), (other.y - self.y).signum()];
        let straight = if across > down {
            [diagonal[0], 0]
        } else {
            [0, diagonal[1]]
        };
        [
            (diagonal, across.min(down)),
            (straight, across.abs_diff(down)),
        ]
    }
}

/// A corner that is seen from somewhere.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub corner: u32,
    /// Those of the steps to it: a straight one, a diagonal one, or one of each.
    pub headings: Headings,
    pub length: Length,
}

pub(super) struct Ground {
    open: Bits,
    /// The walls and the corners, at which a line of sight ends.
    stops_by_row: Bits,
    stops_by_column: Bits,
    /// In reading order.
    pub corners: List<Spot>,
    /// For each word of `open`, how many corners come before it.
    corners_before: List<u32>,
}

impl Ground {
    pub(super) fn of(map: &Map, budget: &Budget) -> Limited<Self> {
        let open = open_cells(map, budget)?;
        let words_a_row = open.words_a_row;
        let rows = map.height() as usize + 2;
        let mut stops_by_row = Bits::new(64 * words_a_row, rows, budget)?;
        stops_by_row.words.fill(u64::MAX);
        let mut corners = List::new(budget);
        let mut corners_before = List::filled(open.words.len(), 0, budget)?;
        for y in 1..rows - 1 {
            for word in 0..words_a_row {
                let index = y * words_a_row + word;
                let own = corners_in_word(&open, index);
                stops_by_row.words[index] = !open.words[index] | own;
                corners_before[index] = corners.len() as u32;
                for bit in Ones(own) {
                    corners.push(Spot {
                        x: (64 * word + bit) as i32,
                        y: y as i32,
                    });
                }
            }
            budget.spend(4 * words_a_row)?;
        }
        Ok(Self {
            stops_by_column: stops_by_row.transposed(budget)?,
            open,
            stops_by_row,
            corners,
            corners_before,
        })
    }

    #[inline]
    fn is_open(&self, at: Spot) -> bool {
        self.open.has(at.x as usize, at.y as usize)
    }

    #[inline]
    fn is_stop(&self, at: Spot) -> bool {
        self.stops_by_row.has(at.x as usize, at.y as usize)
    }

    /// The number of a cell that is a corner.
    #[inline]
    fn number(&self, corner: Spot) -> u32 {
        let index = self.open.word_of(corner.x as usize, corner.y as usize);
        let in_word = self.open.words[index] & self.stops_by_row.words[index];
        self.corners_before[index] + (in_word & ((1 << (corner.x % 64)) - 1)).count_ones()
    }

    /// The headings in which a fastest way can go on from a corner, if it came there by steps in these.
    ///
    /// The steps between two corners can be taken in any order, so any step before the corner could be followed by
    /// any after it. Two that turn by more than 45° have a short cut, unless they are straight and go round a wall.
    #[inline]
    pub(super) fn onward(&self, corner: u32, came: Headings) -> Headings {
        let at = self.corners[corner as usize];
        let mut onward = ALL_HEADINGS;
        for heading in Ones(came.into()) {
            let mut after = 0b1000_0011_u8.rotate_left(heading as u32);
            if heading % 2 == 0 {
                for (turn, inside) in [(2, 3), (6, 5)] {
                    let is_wall = !self.is_open(at.moved(HEADINGS[(heading + inside) % 8], 1));
                    after |= u8::from(is_wall) << ((heading + turn) % 8);
                }
            }
            onward &= after;
        }
        onward
    }

    /// The corners by which a way leaves or enters an open cell: itself if it is one, or else those that it sees.
    pub(super) fn ways_from(&self, at: Spot, links: &mut List<Link>) -> usize {
        if !self.is_stop(at) {
            return self.look(at, ALL_HEADINGS, links);
        }
        links.push(self.link(at, at, 0));
        1
    }

    /// Adds the corners that an open cell sees by steps in some headings, and says how much work that was.
    pub(super) fn look(&self, from: Spot, headings: Headings, links: &mut List<Link>) -> usize {
        let mut clear = [0; 4];
        for (heading, clear) in (0..8).step_by(2).zip(&mut clear) {
            if headings >> heading & 1 == 1 {
                *clear = u32::MAX;
                if let Some(corner) = self.scan(from, HEADINGS[heading], clear) {
                    links.push(self.link(from, corner, 1 << heading));
                }
            }
        }
        4 + self.sweep::<1>(from, headings, clear, links)
            + self.sweep::<3>(from, headings, clear, links)
            + self.sweep::<5>(from, headings, clear, links)
            + self.sweep::<7>(from, headings, clear, links)
    }

    /// Goes along a diagonal, and from each of its cells looks along the two straight lines beside it. `clear` is how
    /// many cells are free in each straight line from the start. No line sees further than the one before it was free,
    /// since some order of the steps would then meet that line's stop.
    #[inline]
    fn sweep<const DIAGONAL: usize>(
        &self,
        from: Spot,
        headings: Headings,
        clear: [u32; 4],
        links: &mut List<Link>,
    ) -> usize {
        if headings >> DIAGONAL & 1 == 0 {
            return 0;
        }
        let lines = [DIAGONAL - 1, (DIAGONAL + 1) % 8];
        let mut clear = lines.map(|line| clear[line / 2]);
        let is_side_open = |at: Spot, clear: u32, line: usize| {
            clear > 0 || self.is_open(at.moved(HEADINGS[line], 1))
        };
        let mut at = from;
        let mut steps = 0;
        while is_side_open(at, clear[0], lines[0]) && is_side_open(at, clear[1], lines[1]) {
            at = at.moved(HEADINGS[DIAGONAL], 1);
            steps += 1;
            if self.is_stop(at) {
                if self.is_open(at) {
                    links.push(self.link(from, at, 1 << DIAGONAL));
                }
                break;
            }
            for side in 0..2 {
                if clear[side] > 0
                    && let Some(corner) = self.scan(at, HEADINGS[lines[side]], &mut clear[side])
                {
                    links.push(self.link(from, corner, 1 << DIAGONAL | 1 << lines[side]));
                }
            }
        }
        steps
    }

    /// If a straight line has a stop within `clear` cells, lowers that to the cells before it, and gives the stop if
    /// it is a corner.
    #[inline(always)]
    fn scan(&self, from: Spot, line: [i32; 2], clear: &mut u32) -> Option<Spot> {
        let (x, y) = (from.x as usize, from.y as usize);
        let distance = match line {
            [across, 0] => self.stops_by_row.distance_to_next(x, y, across > 0),
            [_, down] => self.stops_by_column.distance_to_next(y, x, down > 0),
        };
        if distance > *clear {
            return None;
        }
        *clear = distance - 1;
        Some(from.moved(line, distance)).filter(|&stop| self.is_open(stop))
    }

    #[inline]
    fn link(&self, from: Spot, corner: Spot, headings: Headings) -> Link {
        Link {
            corner: self.number(corner),
            headings,
            length: from.octile(corner),
        }
    }
}

/// The first bit of each row and at least its last are the wall round the floor.
fn open_cells(map: &Map, budget: &Budget) -> Limited<Bits> {
    let (width, height) = (map.width() as usize, map.height() as usize);
    let mut open = Bits::new(width + 2, height + 2, budget)?;
    for y in 0..height {
        // The map keeps a wall before each row too.
        let row = &map.cells.raw[map.cell(0, y, 0).index() - 1..][..=width];
        let first = open.word_of(0, y + 1);
        for (word, tiles) in open.words[first..].iter_mut().zip(row.chunks(64)) {
            *word = all_but_walls(tiles);
        }
        budget.spend(width / 8 + 1)?;
    }
    for cell in map.cells_where(|tile| tile.kind.is_solid()) {
        let Spot { x, y } = Spot::of(map, cell);
        let index = open.word_of(x as usize, y as usize);
        open.words[index] &= !(1 << (x % 64));
    }
    Ok(open)
}

/// A bit for each of up to 64 tiles. The comparisons fill bytes, which the compiler does many at a time, and a
/// product then gathers the low bits of eight bytes in its top one.
#[inline]
fn all_but_walls(tiles: &[TileId]) -> u64 {
    let mut is_open = [0; 64];
    for (is_open, &tile) in is_open.iter_mut().zip(tiles) {
        *is_open = u8::from(tile != WALL);
    }
    let mut bytes = [0; 8];
    for (byte, eight) in bytes.iter_mut().zip(is_open.as_chunks().0) {
        *byte = (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    u64::from_le_bytes(bytes)
}

/// For a word that is in neither the first row nor the last. A shift may carry a bit in from another row, but that
/// bit is always of the wall round the floor.
#[inline]
fn corners_in_word(open: &Bits, index: usize) -> u64 {
    let word = |index: usize| open.words.get(index).copied().unwrap_or(0);
    let west = |index: usize| word(index) << 1 | word(index.wrapping_sub(1)) >> 63;
    let east = |index: usize| word(index) >> 1 | word(index + 1) << 63;
    let mut corners = 0;
    for beside in [index - open.words_a_row, index + open.words_a_row] {
        corners |= word(beside) & (west(index) & !west(beside) | east(index) & !east(beside));
    }
    corners & word(index)
}
