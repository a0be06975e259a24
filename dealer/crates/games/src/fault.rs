//! What a bot did wrong, and how to fix it.

use std::{
    borrow::Cow,
    fmt,
    ops::{Deref, DerefMut},
};

use dealer_common::text::{excerpt, printable};
use serde::{Deserialize, Serialize, de::IgnoredAny};

/// The most bytes of a request or reply that a fault quotes.
const MAX_QUOTED_BYTES: usize = 400;
pub const ONE_LINE: &str =
    "print exactly one JSON object on one line, and send debug text to stderr";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Timeout,
    Crash,
    Malformed,
    Illegal,
    Flood,
    Memory,
    Benched,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A fault. It is boxed, so that a `Result` on the path of every request stays small.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Box<FaultDetails>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultDetails {
    pub kind: Kind,
    /// A fixed name for the mistake. Faults of one bot with the same cause are shown once.
    #[serde(default)]
    pub cause: Cow<'static, str>,
    /// What was wrong.
    #[serde(default)]
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(rename = "mend")]
    pub fix: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The last lines that the process wrote to stderr.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
    /// The games that the same process had played before, as in `1-6,9`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

impl Fault {
    pub fn new(kind: Kind, cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self(Box::new(FaultDetails {
            kind,
            cause: cause.into(),
            detail: excerpt(detail.as_ref().as_bytes(), 2 * MAX_QUOTED_BYTES),
            fix: None,
            request: None,
            reply: None,
            stderr: Vec::new(),
            after: None,
        }))
    }

    pub fn malformed(cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self::new(Kind::Malformed, cause, detail)
    }

    pub fn illegal(cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self::new(Kind::Illegal, cause, detail)
    }

    /// The fault for a reply that is not valid JSON. It names the likely mistake.
    pub fn not_json(line: &[u8], error: &serde_json::Error) -> Self {
        let fault =
            |cause, why: &str| Self::malformed(cause, format!("the reply is not JSON: {why}"));
        let has = |part: &str| memchr::memmem::find(line, part.as_bytes()).is_some();
        let starts_with_a_value = || {
            let mut values = serde_json::Deserializer::from_slice(line).into_iter::<IgnoredAny>();
            values.next().is_some_and(|value| value.is_ok())
        };
        if line.starts_with(b"\"") || (error.is_eof() && line.ends_with(b",")) {
            fault("several lines", "it seems to be spread over several lines")
                .with_fix("print the whole reply on one line, without indentation")
        } else if !line.starts_with(b"{") || starts_with_a_value() {
            fault("glued", "there is other text on its line").with_fix(
                "send debug text to stderr; a line with \"id\" in it is taken for the reply",
            )
        } else if let Some(fault) = Self::not_finite(line) {
            fault
        } else if has("None") || has("True") || has("False") || has("['") {
            fault("python values", "it has Python's spelling of a value").with_fix(
                "build the reply with json.dumps, which writes null, true and double quotes",
            )
        } else {
            fault("not JSON", &error.to_string()).with_fix(ONE_LINE)
        }
    }

    /// The fault for a reply that has NaN or an infinity, if it does.
    pub fn not_finite(reply: &[u8]) -> Option<Self> {
        let detail =
            format!("the reply has {}, which JSON does not allow", non_finite_number(reply)?);
        let fix = "send only finite numbers; look for a division by zero, an overflow, or the mean of nothing";
        Some(Self::malformed("not finite", detail).with_fix(fix))
    }

    /// Whether a bot that stays in the game after this fault needs a new process. Only after an
    /// illegal move is it certain that the bot has replied once, and is waiting for its next message.
    pub fn needs_restart(&self) -> bool {
        self.kind != Kind::Illegal
    }

    #[must_use]
    pub fn with_fix(mut self, advice: impl AsRef<str>) -> Self {
        self.0.fix = Some(excerpt(advice.as_ref().as_bytes(), 2 * MAX_QUOTED_BYTES));
        self
    }

    #[must_use]
    pub fn asked(mut self, request: &[u8]) -> Self {
        self.0.request = Some(excerpt(request.trim_ascii_end(), MAX_QUOTED_BYTES));
        self
    }

    #[must_use]
    pub fn replied(mut self, reply: &[u8]) -> Self {
        self.0.reply = Some(excerpt(reply.trim_ascii_end(), MAX_QUOTED_BYTES));
        self
    }

    /// The evidence and the fix, as indented lines that each start with a newline.
    pub fn evidence(&self) -> String {
        let labelled = [("asked", &self.request), ("got", &self.reply), ("mend", &self.0.fix)];
        let present =
            labelled.into_iter().filter_map(|(label, text)| Some((label, text.as_ref()?)));
        let stderr = self.stderr.iter().map(|line| ("stderr", line));
        present.chain(stderr).map(|(label, text)| evidence_line(label, text)).collect()
    }
}

/// Names the first NaN or infinity outside the strings of `json`, in any language's spelling.
pub(crate) fn non_finite_number(json: &[u8]) -> Option<&'static str> {
    let (mut in_string, mut is_escaped) = (false, false);
    let ends_word = |&byte: &u8| {
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        in_string || !byte.is_ascii_alphabetic()
    };
    json.split(ends_word).find_map(|word| match &word.to_ascii_lowercase()[..] {
        b"nan" => Some("NaN"),
        b"inf" | b"infinity" => Some("Infinity"),
        _ => None,
    })
}

pub fn evidence_line(label: &str, text: &str) -> String {
    format!("\n  {:<8}{}", format!("{label}:"), printable(text))
}

impl Deref for Fault {
    type Target = FaultDetails;

    fn deref(&self) -> &FaultDetails {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut FaultDetails {
        &mut self.0
    }
}

/// The whole fault with its evidence and fix, over several lines.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}{}", self.kind, printable(&self.detail), self.evidence())
    }
}
