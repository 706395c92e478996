//! Shares out the floor of one level, so that each pixel counts once: for a doorway, for the smallest space over it,
//! for the outdoors, or for a room that has no space. The floor under furniture and stairs counts too.

use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::read::cad::canvas::{Canvas, Ink};
use crate::read::cad::outdoors::Outdoors;
use crate::read::cad::runs::{Joiner, Run, count, overlay};

/// Floor with no space is a room from so many square metres up, if it is so many metres across.
const LEAST_ROOM: f64 = 2.0;
const NARROWEST_ROOM: f64 = 0.3;

pub(super) type Pixels = Vec<Run<()>>;

/// The stronger comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Doorway,
    Space(usize),
    Floor,
}

#[derive(Default)]
pub(super) struct Areas {
    /// For each space, the floor that counts for it, and all the floor that it has.
    pub of_spaces: Vec<(Pixels, Pixels)>,
    pub without_a_space: Vec<Pixels>,
    pub outdoors: Pixels,
    pub slivers: Pixels,
}

/// `spaces` come smallest first.
pub(super) fn share_out(
    canvas: &Canvas,
    doorways: &Pixels,
    spaces: &[Pixels],
    outdoors: &Outdoors,
    budget: &Budget,
) -> Limited<Areas> {
    let is_floor = |ink: Ink| !matches!(ink, Ink::Wall | Ink::NoFloor);
    let mut claims: Vec<Run<Claim>> =
        canvas.runs(|ink| is_floor(ink).then_some(Claim::Floor), budget)?;
    claims.extend(doorways.iter().map(|run| run.with(Claim::Doorway)));
    for (rank, space) in spaces.iter().enumerate() {
        claims.extend(space.iter().map(|run| run.with(Claim::Space(rank))));
    }
    let _memory = budget.hold(3 * size_of_val(&claims[..]))?;
    let mut areas = Areas {
        of_spaces: vec![(Vec::new(), Vec::new()); spaces.len()],
        ..Areas::default()
    };
    let mut rest = Joiner::new();
    overlay(&mut claims, budget, |stretch, claims| {
        if claims.last() != Some(&Claim::Floor) {
            return;
        }
        match claims[0] {
            Claim::Doorway => return areas.slivers.push(stretch),
            Claim::Space(rank) => areas.of_spaces[rank].0.push(stretch),
            Claim::Floor => split_by_squares(stretch, outdoors, &mut rest),
        }
        for claim in claims {
            if let Claim::Space(rank) = *claim {
                areas.of_spaces[rank].1.push(stretch);
            }
        }
    })?;

    let mut indoors = Vec::new();
    for run in rest.runs {
        let is_outdoors = run.value;
        if is_outdoors {
            areas.outdoors.push(run.with(()))
        } else {
            indoors.push(run.with(()))
        }
    }
    let scale = canvas.frame.scale;
    for (pixels, perimeter) in pieces(&indoors, budget)? {
        let area = count(&pixels) as f64;
        // The well of a stair that leads up into a space has been counted on the floor below.
        let on_stairs: usize = pixels
            .iter()
            .map(|run| canvas.count(run, Ink::Stairs))
            .sum();
        if (area - on_stairs as f64) * scale * scale >= LEAST_ROOM
            && 2.0 * area / perimeter as f64 * scale >= NARROWEST_ROOM
        {
            areas.without_a_space.push(pixels);
        } else {
            areas.slivers.extend(pixels);
        }
    }
    Ok(areas)
}

/// Adds a stretch as runs that say whether they are outdoors.
fn split_by_squares(stretch: Run<()>, outdoors: &Outdoors, runs: &mut Joiner<bool>) {
    let side = outdoors.pixels_a_square as u32;
    let mut start = stretch.start;
    while start < stretch.end {
        let end = ((start / side + 1) * side).min(stretch.end);
        runs.add(
            Run {
                start,
                end,
                ..stretch
            },
            [outdoors.holds([start as usize, stretch.row as usize])],
        );
        start = end;
    }
}

/// The pieces that some runs in reading order fall into, each with its perimeter.
fn pieces(runs: &[Run<()>], budget: &Budget) -> Limited<Vec<(Pixels, usize)>> {
    let mut joined = UnionFind::new(runs.len(), budget)?;
    let mut perimeters: Vec<usize> = runs.iter().map(|run| 2 * run.pixels() + 2).collect();
    let mut first_above = 0;
    for (index, run) in runs.iter().enumerate() {
        budget.step()?;
        while (runs[first_above].row + 1, runs[first_above].end) <= (run.row, run.start) {
            first_above += 1;
        }
        let is_above =
            |(_, other): &(usize, &Run<()>)| other.row + 1 == run.row && other.start < run.end;
        for (above, other) in runs
            .iter()
            .enumerate()
            .skip(first_above)
            .take_while(is_above)
        {
            joined.join(index, above);
            perimeters[index] -= 2 * (run.end.min(other.end) - run.start.max(other.start)) as usize;
        }
    }
    let mut pieces = vec![(Vec::new(), 0); runs.len()];
    for (index, &run) in runs.iter().enumerate() {
        let (pixels, perimeter) = &mut pieces[joined.find(index)];
        pixels.push(run);
        *perimeter += perimeters[index];
    }
    pieces.retain(|(pixels, _)| !pixels.is_empty());
    Ok(pieces)
}
