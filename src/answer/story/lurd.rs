//! A walk as Sokoban players write it.

use crate::base::{Budget, Limited};
use crate::map::game::Game;
use crate::map::{Cell, Direction, Map};

/// A letter for each chosen step, in capitals for a push. There is none for a flight of stairs, so a path with
/// one has no text.
pub(crate) fn lurd(map: &Map, path: &[Cell], budget: &Budget) -> Limited<Option<String>> {
    let game = Game::new(map, |_| true, budget)?;
    let mut state = game.first_state(path[0]);
    let mut letters = String::new();
    let mut cells = path[1..].iter();
    while let Some(&to) = cells.next() {
        let letter = match map.heading(state.walker, to) {
            Some(Direction::West) => 'l',
            Some(Direction::North) => 'u',
            Some(Direction::East) => 'r',
            Some(Direction::South) => 'd',
            None => return Ok(None),
        };
        if state.has_block(to) {
            letters.push(letter.to_ascii_uppercase());
        } else if !game.next(&mut state).is_forced() {
            letters.push(letter);
        }
        game.step(&mut state, to);
        if map.kind(to).jump().is_some() {
            cells.next();
        }
    }
    Ok(Some(letters))
}
