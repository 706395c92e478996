//! A cursor over text in which white space between tokens is free.

use crate::base::{Error, Result};

/// A token is quoted up to this many characters, as a wrong one may be a whole row.
const LONGEST_QUOTE: usize = 24;

/// It always rests on a token or at the end.
pub(crate) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub(in crate::read) fn new(text: &'a str) -> Self {
        let mut tokens = Self { text, offset: 0 };
        tokens.skip(0);
        tokens
    }

    pub(in crate::read) fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    pub(in crate::read) fn at_end(&self) -> bool {
        self.offset == self.text.len()
    }

    /// Moves on by some bytes, and past the white space after them.
    #[inline]
    pub(in crate::read) fn skip(&mut self, bytes: usize) {
        self.offset += bytes;
        while let Some(&byte) = self.text.as_bytes().get(self.offset) {
            match byte {
                b' ' | b'\n' => self.offset += 1,
                b'!'..=b'~' => return,
                _ => {
                    self.offset = self.text.len() - self.rest().trim_start().len();
                    return;
                }
            }
        }
    }

    /// Passes up to `most` tokens that are `0 `, four at a time, and says how many. A room is mostly those.
    #[inline]
    pub(in crate::read) fn skip_zeros(&mut self, most: usize) -> usize {
        const FOUR_ZEROS: u64 = u64::from_le_bytes(*b"0 0 0 0 ");
        const BITS_A_TOKEN: u32 = 16;
        let rest = &self.text.as_bytes()[self.offset..];
        let mut skipped = 0;
        while let Some(&word) = rest[2 * skipped..].first_chunk::<8>() {
            let differences = u64::from_le_bytes(word) ^ FOUR_ZEROS;
            let zeros = (differences.trailing_zeros() / BITS_A_TOKEN) as usize;
            skipped = most.min(skipped + zeros);
            if zeros < 4 || skipped == most {
                break;
            }
        }
        self.skip(2 * skipped);
        skipped
    }

    /// Reads a whole number. One too large for any limit comes back as the largest.
    #[inline]
    pub(in crate::read) fn number(&mut self, what: &str) -> Result<u64> {
        let rest = &self.text.as_bytes()[self.offset..];
        let start = self.offset;
        let mut value = 0u64;
        let mut digits = 0;
        while let Some(digit @ b'0'..=b'9') = rest.get(digits) {
            value = value
                .saturating_mul(10)
                .saturating_add(u64::from(digit - b'0'));
            digits += 1;
        }
        self.skip(digits);
        let runs_on = self.offset == start + digits && !self.at_end();
        if digits == 0 || runs_on {
            self.offset = start;
            return Err(self.not_a_number(what));
        }
        Ok(value)
    }

    #[cold]
    fn not_a_number(&self, what: &str) -> Error {
        match self.rest().split_whitespace().next() {
            None => self.cut_short(format!("the input ends where {what} should be")),
            Some(token) => {
                let token: String = token.chars().take(LONGEST_QUOTE).collect();
                self.blame(
                    Error::new(format!("expected {what}, and found `{token}`")).with_help(
                        "write a whole number here, or check the sizes above and the judge's name",
                    ),
                )
            }
        }
    }

    pub(in crate::read) fn blame(&self, error: Error) -> Error {
        error.at(self.text, self.offset)
    }

    pub(in crate::read) fn blame_part(&self, error: Error, part: &str) -> Error {
        error.at_part(self.text, part)
    }

    /// An error that points just after the last token read.
    pub(in crate::read) fn cut_short(&self, message: String) -> Error {
        Error::new(message)
            .with_help("add what is missing, or correct the sizes")
            .at(self.text, self.text[..self.offset].trim_end().len())
    }
}
