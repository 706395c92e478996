//! Makes sections of the narrowings that nothing marks.

use index_vec::IndexVec;

use super::carver::Carver;
use super::{Drawn, Owner, Passage, PassageId, Section, SectionId};
use crate::base::{Budget, Limited};
use crate::geometry::free_space::narrowings::{self, Chain, Narrowing, Shape, is_same_opening};
use crate::geometry::free_space::passages::Run;
use crate::geometry::{Figure, Segment};

/// A stretch of up to this many metres has one section. A longer one may hold a crowd, so it has one at each end.
const SHORT_STRETCH: f64 = 3.0;

pub(super) struct Gaps<'a> {
    pub chains: &'a [Chain],
    /// The openings that gates and exits stand in.
    pub marked: &'a [Segment],
    pub drawn: Drawn<'a>,
    /// The metres that people keep from each wall of a passage of some width, which is long or not.
    pub margin_of: &'a dyn Fn(f64, bool) -> f64,
}

impl Gaps<'_> {
    pub(super) fn cut(
        &self,
        carver: &mut Carver,
        runs: &[Run],
        sections: &mut IndexVec<SectionId, Section>,
        budget: &Budget,
    ) -> Limited<IndexVec<PassageId, Passage>> {
        let Self {
            chains,
            marked,
            drawn,
            ..
        } = *self;
        let destinations = drawn
            .fixtures
            .iter()
            .filter(|fixture| fixture.is_destination);
        let destinations: Vec<&Figure> = destinations.map(|fixture| &fixture.figure).collect();
        let mut passages = IndexVec::<PassageId, Passage>::new();
        for run in runs {
            let mut chosen = Vec::new();
            for chain in run.chains.iter().map(|&chain| &chains[chain]) {
                budget.spend(8 * chain.len() + destinations.len() + marked.len())?;
                let span = narrowings::narrowest(chain).span;
                let is_marked =
                    |&mark: &Segment| is_same_opening(mark, span, drawn.bitmap, drawn.scale);
                if run.is_long || !marked.iter().any(is_marked) {
                    for stretch in stretches(carver, chain, &destinations) {
                        chosen.extend(telling(&stretch, drawn.scale));
                    }
                }
            }
            if chosen.is_empty() {
                continue;
            }
            let mut narrowest = narrowings::narrowest(&chosen);
            if run.is_long
                && chosen
                    .iter()
                    .any(|narrowing| narrowing.shape > Shape::Breadth)
            {
                narrowest.shape = Shape::Passage;
            }
            let owner = Owner::Passage(passages.push(Passage {
                narrowest,
                is_long: run.is_long,
                is_indoors: false,
                gain: self.gain(run, narrowest.width),
            }));
            for Narrowing { span, between, .. } in chosen {
                carver.sever(between);
                sections.push(Section::on_side(span, between, owner, drawn.scale));
            }
        }
        Ok(passages)
    }

    /// The least of any narrowing of the run, since only some of them become sections.
    fn gain(&self, run: &Run, least_width: f64) -> f64 {
        let Drawn {
            bitmap, fittings, ..
        } = self.drawn;
        if fittings.is_empty() {
            return 0.0;
        }
        let mut gain = f64::INFINITY;
        for narrowing in run.chains.iter().flat_map(|&chain| &self.chains[chain]) {
            let margin = (self.margin_of)(least_width, run.is_long);
            let saved = |end| {
                fittings
                    .clearance_at(end, bitmap)
                    .map_or(0.0, |clearance| (margin - clearance).max(0.0))
            };
            gain = gain.min(saved(narrowing.span.from) + saved(narrowing.span.to));
        }
        gain
    }
}

/// The parts of a chain between the marks on it. A narrowing under an exit or a landing could be stepped over.
fn stretches(carver: &Carver, chain: &Chain, destinations: &[&Figure]) -> Vec<Chain> {
    let whole = narrowings::bounds(chain);
    let is_near = |figure: &&Figure| whole.overlaps(figure.bounds);
    let near: Vec<&Figure> = destinations.iter().copied().filter(is_near).collect();
    let mut stretches = Vec::new();
    let mut stretch = Chain::new();
    for &narrowing in chain {
        let is_covered = near
            .iter()
            .any(|figure| figure.length_within(narrowing.span) > 0.0);
        match carver.beside(narrowing.between[0], narrowing.span) {
            Some(between) if !is_covered => stretch.push(Narrowing {
                between,
                ..narrowing
            }),
            _ => stretches.push(std::mem::take(&mut stretch)),
        }
    }
    stretches.push(stretch);
    stretches.retain(|stretch| !stretch.is_empty());
    stretches
}

/// The narrowings of a stretch that limit people as all of them would.
fn telling(stretch: &Chain, scale: f64) -> Vec<Narrowing> {
    let narrowest = narrowings::narrowest(stretch);
    if narrowings::length(stretch) * scale <= SHORT_STRETCH {
        return vec![narrowest];
    }
    let (first, last) = (stretch[0], stretch[stretch.len() - 1]);
    if narrowest.width < first.width.max(last.width) && narrowest != first && narrowest != last {
        vec![first, narrowest, last]
    } else {
        vec![first, last]
    }
}
