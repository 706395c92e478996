//! What the layers of a drawing mean, by the scenario's rules or by JuPedSim's names, and their shapes in metres.

use super::curves::Transform;
use super::sketch::{Layer, Sketch};
use super::{clip, evidence};
use crate::base::syntax::explain;
use crate::base::{Error, ErrorKind, Result};
use crate::geometry::{Bounds, Point};
use crate::map::{KindSpec, Spec};
use crate::read::amendments::Unit;
use crate::read::cad::site::{Amendments, rule_for};
use crate::read::cad::units;

/// What the shapes of a layer are.
#[derive(Clone)]
pub(super) struct Meaning {
    /// `None` if they are ignored.
    pub spec: Option<Spec>,
    pub is_filled: bool,
    pub density: Option<f64>,
    /// Where the scenario has its rule. One of JuPedSim's layers has none.
    pub written_at: Option<usize>,
}

#[derive(Clone)]
pub(in crate::read::cad) struct Layers {
    /// With no meaning, it matches no rule.
    pub(super) all: Vec<(Layer, Option<Meaning>)>,
    /// The counts that JuPedSim's texts give, each with where it stands.
    pub(super) counts: Vec<(Point, u32)>,
    /// If the file states none.
    pub(super) guessed_unit: Option<Unit>,
}

/// JuPedSim's converter looks for these words anywhere in a layer's name. A word with no `jps-` before it is common in
/// other drawings too, so it only counts in one that has a walkable area.
fn by_convention(name: &str, has_walkable_area: bool) -> Option<Meaning> {
    let name = name.to_lowercase();
    let has = |word: &str| name.contains(word) && (has_walkable_area || name.contains("jps-"));
    let kind = if has("walkablearea") {
        Some(KindSpec::Floor {
            cost: None,
            drops: None,
        })
    } else if has("obstacles") {
        Some(KindSpec::Wall {})
    } else if has("exits") {
        Some(KindSpec::plain_exit())
    } else if has("distributions") {
        Some(KindSpec::plain_person())
    } else if ["waypoints", "journeys", "jps-parameters"]
        .into_iter()
        .any(has)
    {
        None
    } else {
        return None;
    };
    Some(Meaning {
        spec: kind.map(Spec::from),
        is_filled: true,
        density: None,
        written_at: None,
    })
}

fn meaning_of(
    layer: &Layer,
    has_walkable_area: bool,
    amendments: &Amendments<'_>,
) -> Result<Option<Meaning>> {
    let Some(entry) = rule_for(amendments.layers, |rule| &rule.name, &[&layer.name]) else {
        return Ok(by_convention(&layer.name, has_walkable_area));
    };
    let (rule, offset) = (entry.get_ref(), entry.span().start);
    let spec = rule.spec().map_err(|cause| {
        explain(cause.message(), amendments.text, offset).at(amendments.text, offset)
    })?;
    Ok(Some(Meaning {
        spec,
        is_filled: rule.filled,
        density: rule.density,
        written_at: Some(offset),
    }))
}

pub(super) fn is_ground(spec: &Spec) -> bool {
    matches!(
        spec.kind,
        KindSpec::Floor {
            cost: None,
            drops: None
        }
    )
}

pub(super) fn is_wall(spec: &Spec) -> bool {
    spec.kind == (KindSpec::Wall {})
}

pub(super) fn is_door(spec: &Spec) -> bool {
    matches!(spec.kind, KindSpec::Gate { .. } | KindSpec::Exit { .. })
}

impl Layers {
    pub(in crate::read::cad) fn new(sketch: Sketch, amendments: &Amendments<'_>) -> Result<Self> {
        let is_walkable_area = |layer: &Layer| {
            !layer.shapes.is_empty() && layer.name.to_lowercase().contains("walkablearea")
        };
        let has_walkable_area = sketch.layers.iter().any(is_walkable_area);
        if amendments.layers.is_empty() && !has_walkable_area {
            let error = Error::of_kind(
                ErrorKind::LayersNeeded,
                "the drawing does not say which of its layers are walls and exits",
            );
            return Err(error.with_help("name them in `layers` of a scenario"));
        }
        let mut layers = Self {
            all: Vec::new(),
            counts: sketch.counts,
            guessed_unit: None,
        };
        for layer in sketch.layers {
            let meaning = meaning_of(&layer, has_walkable_area, amendments)?;
            layers.all.push((layer, meaning));
        }
        layers.bounds()?;

        let of_kind = |is_wanted: fn(&Spec) -> bool| {
            Vec::from_iter(
                layers
                    .in_use()
                    .filter(|(.., spec)| is_wanted(spec))
                    .map(|(layer, ..)| layer),
            )
        };
        let mut evidence = evidence::gather(
            &of_kind(|_| true),
            &of_kind(is_wall),
            &of_kind(is_door),
            &sketch.swings,
        );
        if has_walkable_area {
            // JuPedSim's exits and obstacles are of any size, and its unit is the metre.
            (evidence.doors, evidence.walls) = (Vec::new(), Vec::new());
        }
        let scale = match (amendments.scale, sketch.metres_a_unit) {
            (Some(given), _) => given,
            (None, stated) => {
                let guess = if evidence.is_telling() {
                    evidence.likeliest()
                } else {
                    Unit::M
                };
                layers.guessed_unit = stated.is_none().then_some(guess);
                let scale = stated.unwrap_or(guess.metres());
                units::question(scale, &evidence)?;
                scale
            }
        };
        for shape in layers
            .all
            .iter_mut()
            .flat_map(|(layer, _)| &mut layer.shapes)
        {
            shape.transform(Transform::scaling(scale));
        }
        for (point, _) in &mut layers.counts {
            *point = *point * scale;
        }
        Ok(layers)
    }

    /// Those of all that counts.
    pub(in crate::read::cad) fn bounds(&self) -> Result<Bounds> {
        let points = self.in_use().flat_map(|(layer, ..)| layer.points());
        Bounds::of(points)
            .ok_or_else(|| Error::new("the layers that are read show no lines, arcs or hatches"))
    }

    /// What a rectangle shows of them.
    pub(in crate::read::cad) fn cropped(&self, crop: Bounds) -> Self {
        // A wall along its very edge is meant to be in it.
        let window = crop.grown(1e-6).corners();
        let mut cropped = self.clone();
        for (layer, _) in &mut cropped.all {
            let before = layer.shapes.len();
            layer.shapes = std::mem::take(&mut layer.shapes)
                .into_iter()
                .filter_map(|shape| clip::clipped(shape, &window))
                .collect();
            layer.hidden += before - layer.shapes.len();
        }
        cropped
    }

    pub(super) fn in_use(&self) -> impl Iterator<Item = (&Layer, &Meaning, &Spec)> {
        self.all.iter().filter_map(|(layer, meaning)| {
            Some((layer, meaning.as_ref()?, meaning.as_ref()?.spec.as_ref()?))
        })
    }
}
