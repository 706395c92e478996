//! Godot's text format for scenes and resources: sections with attributes, each followed by its properties.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::base::{Error, Result};
use crate::geometry::Point;
use crate::read::source::Sources;
use crate::read::syntax::NodeBytes;

/// Lists nest no deeper than this, so that reading them cannot overflow the stack.
const MAX_DEPTH: usize = 64;
const NODES: NodeBytes = &[('\n', 256), (',', 128), ('[', 512)];

#[derive(Debug)]
pub(super) enum Variant {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Variant>),
    Table(Vec<(Variant, Variant)>),
    /// Such as `Vector2(1, 2)` or `ExtResource("3")`.
    Call(String, Vec<Variant>),
}

pub(super) type Properties = BTreeMap<String, Rc<Variant>>;

pub(super) struct Section {
    /// `node`, `ext_resource` and so on.
    pub tag: String,
    pub attributes: Properties,
    pub properties: Properties,
    pub line: usize,
    /// The lines of its properties that hold tiles.
    pub tile_lines: BTreeMap<String, usize>,
}

impl Variant {
    pub(super) fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Those of a list, a vector or a packed array.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::Call(name, items) if name == "Array" => items.first().map_or(&[], Self::items),
            Self::List(items) | Self::Call(_, items) => items,
            _ => &[],
        }
    }

    pub(super) fn numbers(&self) -> Vec<f64> {
        self.items().iter().filter_map(Self::number).collect()
    }

    pub(super) fn points(&self) -> Vec<Point> {
        self.numbers()
            .as_chunks()
            .0
            .iter()
            .map(|&[x, y]| Point::new(x, y))
            .collect()
    }

    pub(super) fn point(&self) -> Option<Point> {
        self.points().first().copied()
    }

    pub(super) fn entry(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else {
            return None;
        };
        let (_, value) = entries.iter().find(|(own, _)| own.text() == Some(key))?;
        Some(value)
    }

    /// A number, a text or a truth as rules see it. Godot 3 gives resources numbers as ids, and Godot 4 texts.
    pub(super) fn plain(&self) -> Option<String> {
        match self {
            Self::Bool(truth) => Some(truth.to_string()),
            Self::Number(number) => Some(number.to_string()),
            Self::Text(text) => Some(text.clone()),
            _ => None,
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    /// A line, and the length of what was left when it was counted.
    counted: (usize, usize),
}

pub(super) fn parse(text: &str, sources: &Sources<'_>) -> Result<Vec<Section>> {
    sources.reserve_tree(text, NODES)?;
    let mut parser = Parser::new(text);
    let mut sections: Vec<Section> = Vec::new();
    while parser.peek().is_some() {
        sources.budget.step()?;
        let line = parser.line();
        if parser.takes('[') {
            sections.push(parser.header(line)?);
            continue;
        }
        let Some(section) = sections.last_mut() else {
            return Err(parser.fault("a section such as [gd_scene]"));
        };
        let (key, value) = parser.property()?;
        if key.ends_with("tile_data") || key == "tile_map_data" {
            section.tile_lines.insert(key.clone(), line);
        }
        section.properties.insert(key, value);
    }
    Ok(sections)
}

/// The value that a text begins with, as the default of a script's variable.
pub(super) fn literal(text: &str) -> Option<Variant> {
    let mut parser = Parser::new(text);
    let value = parser.value(0).ok()?;
    let rest = parser.rest.trim_start();
    (rest.is_empty() || rest.starts_with(['#', ':']) || rest.starts_with("setget")).then_some(value)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text,
            counted: (1, text.len()),
        }
    }

    fn line(&mut self) -> usize {
        let (line, left) = self.counted;
        let passed = &self.text[self.text.len() - left..self.text.len() - self.rest.len()];
        self.counted = (line + passed.matches('\n').count(), self.rest.len());
        self.counted.0
    }

    fn fault(&self, expected: &str) -> Error {
        let help = if self.rest.starts_with("<<<<<<<") || self.text.contains("\n<<<<<<<") {
            "resolve the merge conflict"
        } else {
            "save the file again from Godot"
        };
        Error::new(format!("expected {expected}"))
            .with_help(help)
            .at_part(self.text, self.rest)
    }

    /// The next character that is no space or comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with(';') {
                return self.rest.chars().next();
            }
            self.take_while(|c| c != '\n');
        }
    }

    fn takes(&mut self, wanted: char) -> bool {
        let is_next = self.peek() == Some(wanted);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn header(&mut self, line: usize) -> Result<Section> {
        let mut section = Section {
            tag: self
                .take_while(|c| c.is_alphanumeric() || c == '_')
                .to_owned(),
            attributes: Properties::new(),
            properties: Properties::new(),
            line,
            tile_lines: BTreeMap::new(),
        };
        while !self.takes(']') {
            let (key, value) = self.property()?;
            section.attributes.insert(key, value);
        }
        Ok(section)
    }

    fn property(&mut self) -> Result<(String, Rc<Variant>)> {
        let key = if self.takes('"') {
            self.string()?
        } else {
            self.take_while(|c| c != '=' && c != '\n')
                .trim_end()
                .to_owned()
        };
        if !self.takes('=') {
            return Err(self.fault("`=` after a property's name"));
        }
        Ok((key, Rc::new(self.value(0)?)))
    }

    /// What follows an opening quote.
    fn string(&mut self) -> Result<String> {
        let mut text = String::new();
        loop {
            text += self.take_while(|c| c != '"' && c != '\\');
            let mut chars = self.rest.chars();
            let Some(first) = chars.next() else {
                return Err(self.fault("the end of a text"));
            };
            if first == '\\' {
                text.extend(chars.next().map(|escaped| match escaped {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                }));
            }
            self.rest = chars.as_str();
            if first == '"' {
                return Ok(text);
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Variant> {
        if depth > MAX_DEPTH {
            return Err(Error::too_large(format!(
                "values nest deeper than the limit of {MAX_DEPTH}"
            ))
            .at_part(self.text, self.rest));
        }
        // These mark a name or a path, which are texts here.
        _ = self.takes('&') || self.takes('^') || self.takes('@');
        if self.takes('"') {
            return self.string().map(Variant::Text);
        }
        if self.takes('[') {
            return self.list(']', depth).map(Variant::List);
        }
        if self.takes('{') {
            let mut items = self.list('}', depth)?.into_iter();
            return Ok(Variant::Table(
                std::iter::from_fn(|| items.next().zip(items.next())).collect(),
            ));
        }
        let word = self.take_while(|c| c.is_alphanumeric() || "_+-.".contains(c));
        match word {
            "" => return Err(self.fault("a value")),
            "null" | "nan" | "inf" | "-inf" | "inf_neg" => return Ok(Variant::Null),
            "true" | "false" => return Ok(Variant::Bool(word == "true")),
            _ => {}
        }
        if let Ok(number) = word.parse::<f64>() {
            return Ok(if number.is_finite() {
                Variant::Number(number)
            } else {
                Variant::Null
            });
        }
        // The types of `Array[int]([1])` say nothing that its items do not.
        if self.rest.starts_with('[') && self.takes('[') {
            self.list(']', depth)?;
        }
        let has_arguments = self.rest.starts_with('(') && self.takes('(');
        let arguments = if has_arguments {
            self.list(')', depth)?
        } else {
            Vec::new()
        };
        Ok(Variant::Call(word.to_owned(), arguments))
    }

    /// The keys and values of a table come by turns.
    fn list(&mut self, end: char, depth: usize) -> Result<Vec<Variant>> {
        let mut items = Vec::new();
        while !self.takes(end) {
            items.push(self.value(depth + 1)?);
            if !self.takes(',') && !self.takes(':') && self.peek() != Some(end) {
                return Err(self.fault(&format!("`,` or `{end}`")));
            }
        }
        Ok(items)
    }
}
