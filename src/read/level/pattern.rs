//! What a selector asks of a name or of a field's values.

use regex_lite::Regex;
use wildmatch::WildMatch;

use super::{Fields, Value, items_of};
use crate::base::{Error, Result};

#[derive(Debug)]
pub(super) enum Pattern {
    /// With `*` and `?`.
    Text(WildMatch),
    /// `""`: a field that has no value, or is not there.
    Nothing,
    /// `{ empty = true }`: a field that is there, and has no value.
    Empty,
    /// A whole number or a boolean, as text.
    Exact(String),
    Fraction(f64),
    Regex(Regex),
    Any(Vec<Pattern>),
}

impl Pattern {
    pub(super) fn parse(written: &toml::Value) -> Result<Self> {
        Ok(match written {
            toml::Value::String(text) if text.is_empty() => Self::Nothing,
            toml::Value::String(text) => Self::Text(WildMatch::new(text)),
            toml::Value::Array(items) => {
                Self::Any(items.iter().map(Self::parse).collect::<Result<_>>()?)
            }
            toml::Value::Float(number) => Self::Fraction(*number),
            toml::Value::Table(table) => {
                match (table.len(), table.get("regex"), table.get("empty")) {
                    (1, Some(toml::Value::String(regex)), _) => {
                        Self::Regex(Regex::new(regex).map_err(|cause| {
                            Error::new(format!("the regular expression is not valid: {cause}"))
                                .caused_by(cause)
                        })?)
                    }
                    (1, _, Some(toml::Value::Boolean(true))) => Self::Empty,
                    _ => {
                        return Err(Error::new(format!("`{written}` is not a pattern"))
                        .with_help("write a value, a list, { regex = '…' } or { empty = true }; put a name with dots in quotes"));
                    }
                }
            }
            other => Self::Exact(other.to_string()),
        })
    }

    /// The named groups of a regular expression that fits are added to `groups`.
    pub(super) fn fits(&self, text: &str, groups: &mut Fields) -> bool {
        match self {
            Self::Text(pattern) => pattern.matches(text),
            Self::Nothing => text.is_empty(),
            Self::Empty => false,
            Self::Exact(exact) => exact == text,
            Self::Fraction(number) => text.parse() == Ok(*number),
            Self::Any(patterns) => patterns.iter().any(|pattern| pattern.fits(text, groups)),
            Self::Regex(regex) => {
                let Some(found) = regex.captures(text) else {
                    return false;
                };
                for name in regex.capture_names().flatten() {
                    let group = found.name(name).filter(|group| !group.is_empty());
                    let value = group.map(|group| Value::Text(group.as_str().to_owned()));
                    groups.insert(name.to_owned(), Vec::from_iter(value));
                }
                true
            }
        }
    }

    /// Whether it is `*` or `?` alone.
    pub(super) fn is_a_wildcard(&self) -> bool {
        matches!(self, Self::Text(pattern) if matches!(pattern.pattern_chars(), ['*' | '?']))
    }

    /// As [`Pattern::fits`], but `*` or `?` alone is that glyph.
    pub(super) fn fits_glyph(&self, glyph: &str, groups: &mut Fields) -> bool {
        match self {
            Self::Text(pattern) if self.is_a_wildcard() => pattern.pattern() == glyph,
            Self::Any(patterns) => patterns
                .iter()
                .any(|pattern| pattern.fits_glyph(glyph, groups)),
            _ => self.fits(glyph, groups),
        }
    }

    /// `values` is `None` if the field is not there. A text with commas fits as a whole, or by any of its items.
    pub(super) fn fits_field(&self, values: Option<&[Value]>, groups: &mut Fields) -> bool {
        let Some(values @ [_, ..]) = values else {
            return self.fits_no_value(values.is_some());
        };
        for value in values {
            let text = value.text();
            let fits_number =
                matches!(value, Value::Enum { number, .. } if self.fits(number, groups));
            if fits_number || self.fits(&text, groups) {
                return true;
            }
            if text.contains(',')
                && !matches!(value, Value::Point(_))
                && items_of(&text).any(|item| self.fits(item, groups))
            {
                return true;
            }
        }
        false
    }

    fn fits_no_value(&self, is_there: bool) -> bool {
        match self {
            Self::Nothing => true,
            Self::Empty => is_there,
            Self::Any(patterns) => patterns
                .iter()
                .any(|pattern| pattern.fits_no_value(is_there)),
            Self::Text(_) | Self::Exact(_) | Self::Fraction(_) | Self::Regex(_) => false,
        }
    }

    /// Whether it names IntGrid value 0 by its number.
    pub(super) fn asks_for_zero(&self) -> bool {
        !matches!(self, Self::Text(_) | Self::Regex(_)) && self.fits("0", &mut Fields::new())
    }
}
