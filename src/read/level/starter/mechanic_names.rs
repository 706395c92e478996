//! Guesses ice, conveyors, blocks and the like from the names that designers give them.

/// The words of a name in lower case, whether it is written `IceFloor`, `ice_floor` or `ice floor`.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_lower = false;
    for c in name.chars() {
        if c.is_uppercase() && follows_lower {
            spaced.push(' ');
        }
        follows_lower = c.is_lowercase();
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
    }
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

pub(super) fn suggests_gravity(name: &str) -> bool {
    const WORDS: [&str; 8] = [
        "ladder",
        "platform",
        "platformer",
        "gravity",
        "jump",
        "slope",
        "trampoline",
        "climbable",
    ];
    words_of(name)
        .iter()
        .any(|word| WORDS.contains(&word.strip_suffix('s').unwrap_or(word)))
}

/// It goes by whole words, as `ice` is in `office` and `pit` in `capital`.
pub(super) fn guess_mechanic(name: &str) -> Option<String> {
    const DIRECTIONS: [[&str; 2]; 4] = [
        ["north", "up"],
        ["east", "right"],
        ["south", "down"],
        ["west", "left"],
    ];
    const OTHER_THINGS: [&str; 5] = ["wall", "door", "key", "gate", "exit"];
    let words = words_of(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let direction = DIRECTIONS
        .into_iter()
        .find(|names| has(names))
        .map(|[name, _]| name);
    let kind = if has(&OTHER_THINGS) {
        return None;
    } else if has(&[
        "pushable",
        "movable",
        "moveable",
        "pushblock",
        "boulder",
        "box",
    ]) || (has(&["push"]) && has(&["block"]))
    {
        "kind = \"block\"".to_owned()
    } else if has(&["ice", "icy", "slippery"]) && !has(&["block"]) {
        "kind = \"ice\"".to_owned()
    } else if has(&["conveyor", "conveyer", "belt"]) {
        match direction {
            Some(dir) => format!("kind = \"conveyor\", dir = \"{dir}\""),
            None => "kind = \"conveyor\", dir = \"east\", label = \"correct its dir\"".to_owned(),
        }
    } else if has(&["plate", "pressure"]) {
        "kind = \"plate\", name = \"plate\"".to_owned()
    } else if has(&["switch", "lever", "toggle"]) {
        "kind = \"switch\", name = \"switch\"".to_owned()
    } else if has(&[
        "hazard", "lava", "spike", "spikes", "acid", "deadly", "death", "kill",
    ]) {
        "kind = \"hazard\"".to_owned()
    } else if has(&["pit", "hole", "chasm"]) {
        "kind = \"pit\"".to_owned()
    } else if has(&["crumble", "crumbling", "cracked", "fragile", "collapsing"]) {
        "kind = \"crumble\"".to_owned()
    } else if has(&["ledge"]) {
        let [dir, from] = match direction.unwrap_or("south") {
            "north" => ["north", "south"],
            "east" => ["east", "west"],
            "west" => ["west", "east"],
            _ => ["south", "north"],
        };
        format!("kind = \"floor\", enter = [\"{from}\"], leave = [\"{dir}\"]")
    } else if let Some(side) = direction.filter(|_| has(&["fence"])) {
        format!("kind = \"floor\", walls = [\"{side}\"]")
    } else {
        return None;
    };
    Some(kind)
}
