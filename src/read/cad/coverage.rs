//! Accounts for the floor of a storey that has no rooms: by what its crowds cover, and by what is outdoors.

use super::canvas::Ink;
use super::outdoors::{Outdoors, Square};
use super::runs::Run;
use super::site::Storey;
use crate::base::{Budget, Limited, List};
use crate::map::{KindSpec, WhyEmpty};

impl Storey {
    /// It has all its areas by now.
    pub(in crate::read) fn account_for_floor(&mut self, budget: &Budget) -> Limited<()> {
        if self.has_rooms {
            return Ok(());
        }
        let frame = self.canvas.frame;
        let mut outdoors = Outdoors::new(frame, budget)?;
        for run in self
            .canvas
            .runs(|ink| (ink != Ink::Floor).then_some(()), budget)?
        {
            outdoors.add(&run, Square::WALL);
        }
        let mut has_people = List::filled(frame.size[0] * frame.size[1], false, budget)?;
        for area in &self.areas {
            let Some(outline) = &area.outline else {
                continue;
            };
            budget.spend(outline.stencil.columns.len() * outline.stencil.rows.len())?;
            for [x, y] in outline.stencil.pixels() {
                if matches!(area.spec.kind, KindSpec::Person { .. }) {
                    has_people[y * frame.size[0] + x] = true;
                } else {
                    outdoors.add(&Run::of_pixel([x, y], ()), Square::WALL);
                }
            }
        }
        outdoors.flood(budget)?;

        let (mut with_people, mut outside, mut rest) = (0, 0, 0);
        for run in self
            .canvas
            .runs(|ink| (ink == Ink::Floor).then_some(()), budget)?
        {
            budget.spend(run.pixels())?;
            let y = run.row as usize;
            for x in run.columns() {
                *match (has_people[y * frame.size[0] + x], outdoors.holds([x, y])) {
                    (true, _) => &mut with_people,
                    (false, true) => &mut outside,
                    (false, false) => &mut rest,
                } += 1;
            }
        }
        for (pixels, why) in [
            (with_people, None),
            (outside, Some(WhyEmpty::Outdoors)),
            (rest, Some(WhyEmpty::NoFigure)),
        ] {
            self.account
                .add_floor(f64::from(pixels) * frame.scale.powi(2), why);
        }
        Ok(())
    }
}
