//! Takes a message apart several times faster than serde, when it is spelled exactly as the dealer
//! spells it. Anything else, such as a new field, gives `None` and is left to serde.

use dealer_protocol::Name;

/// What is left of a line.
pub(super) struct Rest<'a>(pub(super) &'a str);

impl Rest<'_> {
    /// Skips `expected`. It is always inlined so that the comparison is with a constant, which is
    /// faster.
    #[inline(always)]
    pub(super) fn skip(&mut self, expected: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(expected)?;
        Some(self)
    }

    pub(super) fn number(&mut self) -> Option<u32> {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))
    }

    /// Reads a quoted name. A string with an escape is not a valid `Name`, so it is left to serde.
    pub(super) fn name(&mut self) -> Option<Name> {
        let text = self.skip("\"")?.0;
        let length = text.bytes().position(|byte| byte == b'"')?;
        self.0 = &text[length + 1..];
        text[..length].parse().ok()
    }

    /// Reads a list of at least one name.
    pub(super) fn names(&mut self) -> Option<Vec<Name>> {
        let mut names = Vec::with_capacity(3);
        names.push(self.skip("[")?.name()?);
        while self.skip(",").is_some() {
            names.push(self.name()?);
        }
        self.skip("]").map(|_| names)
    }

    /// Whether only the message's closing brace is left.
    pub(super) fn is_at_end(&self) -> bool {
        self.0.trim_ascii_end() == "}"
    }
}
