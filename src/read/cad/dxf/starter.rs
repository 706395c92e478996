//! A scenario to start from, with a guess for each layer.

use super::evidence;
use super::sketch::{Layer, Sketch};
use crate::base::text::{counted, quoted};
use crate::geometry::Bounds;

/// Words in a layer's name, and the kind that they suggest. The first that fits wins. What is under or over the floor
/// is no wall, nor is a door, whose leaf and arc would shut its doorway.
const GUESSES: [(&[&str], &str); 4] = [
    (
        &[
            "stem", "foot", "found", "header", "text", "note", "dim", "door", "iden",
        ],
        "ignore",
    ),
    (&["exit", "ausgang"], "exit"),
    (
        &[
            "wall", "wand", "mur", "cols", "column", "glaz", "window", "fenster", "obstacle",
        ],
        "wall",
    ),
    (&["crowd", "people", "occupan"], "person"),
];

fn guess(layer: &Layer) -> &'static str {
    let name = layer.name.to_lowercase();
    // A layer from an external reference has that file's name before its own.
    let own = name.rsplit(['$', '|']).next().unwrap_or_default();
    let fitting = GUESSES
        .iter()
        .find(|(words, _)| words.iter().any(|word| own.contains(word)));
    fitting.map_or("ignore", |&(_, kind)| kind)
}

pub(in crate::read::cad) fn starter(sketch: &Sketch, file_name: &str) -> String {
    let layers: Vec<&Layer> = sketch
        .layers
        .iter()
        .filter(|layer| layer.shapes.len() + layer.not_read > 0)
        .collect();
    let guessed =
        |kind: &str| Vec::from_iter(layers.iter().copied().filter(|layer| guess(layer) == kind));
    let walls = guessed("wall");
    let whole = if walls.is_empty() { &layers } else { &walls };
    let bounds = Bounds::of(whole.iter().flat_map(|layer| layer.points()));
    let evidence = evidence::gather(whole, &walls, &guessed("exit"), &sketch.swings);
    let mut text = String::from(
        "# The kinds below are guesses from the layers' names. See the result with: exeunt show THIS-FILE --svg plan.svg\n\n",
    );
    text += &format!("drawing = {}\n", quoted(file_name));
    let mut scale = sketch.metres_a_unit.unwrap_or(1.0);
    if sketch.metres_a_unit.is_none() || !evidence.allows(scale) {
        let unit = evidence.likeliest();
        text += &format!(
            "# In this unit {}. Check that.\nunits = \"{}\"\n",
            evidence.in_words(unit.metres()),
            unit.name()
        );
        scale = unit.metres();
    }
    text += "density = 0.1  # people a square metre\n\n# A kind is wall, floor, exit, gate, stairs, person or ignore.\nlayers = [\n";
    for layer in layers {
        let mut shapes = counted(layer.shapes.len() as u64, "shape", "shapes");
        if layer.not_read > 0 {
            shapes += &format!(", and {} that cannot be read", layer.not_read);
        }
        text += &format!(
            "  {{ name = {}, kind = \"{}\" }},  # {shapes}\n",
            quoted(&layer.name),
            guess(layer)
        );
    }
    text += "]\n\n# What no layer has is marked here, in metres.\n[[floors]]\nareas = [\n";
    if let Some(bounds) = bounds {
        let rect = [
            bounds.least.x,
            bounds.least.y,
            bounds.size().x,
            bounds.size().y,
        ]
        .map(|length| format!("{:.2}", length * scale));
        text += &format!(
            "  # {{ rect = [{}], kind = \"person\" }},\n",
            rect.join(", ")
        );
        text += &format!(
            "  # {{ rect = [{}, {}, 1.0, 0.3], kind = \"exit\" }},\n",
            rect[0], rect[1]
        );
    }
    text + "]\n"
}
