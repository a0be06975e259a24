//! What a bot did wrong, and how to mend it.

use std::{
    borrow::Cow,
    fmt,
    ops::{Deref, DerefMut},
};

use serde::{Deserialize, Serialize};

use crate::text::{excerpt, printable};

/// The most bytes of a request or reply that a fault quotes.
const QUOTED: usize = 400;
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
pub struct Fault(Box<Lesson>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub kind: Kind,
    /// A fixed name for the mistake. Faults of one bot with the same cause are shown once.
    #[serde(default)]
    pub cause: Cow<'static, str>,
    /// What was wrong.
    #[serde(default)]
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mend: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// The last lines that the process wrote there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
}

impl Fault {
    pub fn new(kind: Kind, cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self(Box::new(Lesson {
            kind,
            cause: cause.into(),
            detail: excerpt(detail.as_ref().as_bytes(), 2 * QUOTED),
            mend: None,
            request: None,
            reply: None,
            stderr: Vec::new(),
        }))
    }

    pub fn malformed(cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self::new(Kind::Malformed, cause, detail)
    }

    pub fn illegal(cause: &'static str, detail: impl AsRef<str>) -> Self {
        Self::new(Kind::Illegal, cause, detail)
    }

    /// For a reply that does not parse, with the likely mistake.
    pub fn not_json(line: &[u8], error: &serde_json::Error) -> Self {
        let fault =
            |cause, why: &str| Self::malformed(cause, format!("the reply is not JSON: {why}"));
        let has = |part: &str| memchr::memmem::find(line, part.as_bytes()).is_some();
        if line.starts_with(b"\"") || (error.is_eof() && line.ends_with(b",")) {
            fault("several lines", "it seems to be spread over several lines")
                .mend("print the whole reply on one line, without indentation")
        } else if !line.starts_with(b"{") || error.to_string().starts_with("trailing characters") {
            fault("glued", "there is other text on its line")
                .mend("send debug text to stderr; a line with \"id\" in it is taken for the reply")
        } else if has("None") || has("True") || has("False") || has("['") {
            fault("python values", "it has Python's spelling of a value")
                .mend("build the reply with json.dumps, which writes null, true and double quotes")
        } else {
            fault("not JSON", &error.to_string()).mend(ONE_LINE)
        }
    }

    #[must_use]
    pub fn mend(mut self, advice: impl AsRef<str>) -> Self {
        self.0.mend = Some(excerpt(advice.as_ref().as_bytes(), 2 * QUOTED));
        self
    }

    #[must_use]
    pub fn asked(mut self, request: &[u8]) -> Self {
        self.0.request = Some(excerpt(request.trim_ascii_end(), QUOTED));
        self
    }

    #[must_use]
    pub fn replied(mut self, reply: &[u8]) -> Self {
        self.0.reply = Some(excerpt(reply.trim_ascii_end(), QUOTED));
        self
    }

    /// The evidence and the mend, as indented lines that each start with a line end.
    pub fn evidence(&self) -> String {
        let labelled = [("asked", &self.request), ("got", &self.reply), ("mend", &self.0.mend)];
        let present =
            labelled.into_iter().filter_map(|(label, text)| Some((label, text.as_ref()?)));
        let stderr = self.stderr.iter().map(|line| ("stderr", line));
        present.chain(stderr).map(|(label, text)| evidence_line(label, text)).collect()
    }
}

pub fn evidence_line(label: &str, text: &str) -> String {
    format!("\n  {:<8}{}", format!("{label}:"), printable(text))
}

impl Deref for Fault {
    type Target = Lesson;

    fn deref(&self) -> &Lesson {
        &self.0
    }
}

impl DerefMut for Fault {
    fn deref_mut(&mut self) -> &mut Lesson {
        &mut self.0
    }
}

/// The whole lesson, over several lines.
impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}{}", self.kind, printable(&self.detail), self.evidence())
    }
}
