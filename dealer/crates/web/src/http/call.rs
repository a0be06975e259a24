//! A request that has passed the guards, as a handler sees it.

use std::str::FromStr;

use dealer_results::Student;
use hyper::StatusCode;

use super::Refusal;
use crate::accounts::Visitor;

pub struct Call {
    pub visitor: Visitor,
    /// The token of the visitor's sign-in link, unless they came without it.
    pub token: Option<String>,
    /// What links to the site begin with. It ends with a slash.
    pub base: String,
    pub is_over_tls: bool,
    /// From the query, a form's body, and the end of the path.
    pub fields: Vec<(String, String)>,
    /// Empty unless the route takes a file.
    pub file: Vec<u8>,
}

impl Call {
    pub fn add_fields(&mut self, encoded: &[u8]) {
        self.fields.extend(form_urlencoded::parse(encoded).into_owned());
    }

    /// An empty field counts as missing.
    pub fn optional(&self, key: &str) -> Option<&str> {
        let found = self.fields.iter().rfind(|(name, _)| name == key);
        found.map(|(_, value)| value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn text(&self, key: &str) -> Result<&str, Refusal> {
        self.optional(key).ok_or_else(|| Refusal::bad(format!("The field `{key}` is missing.")))
    }

    /// A number, `true` or `false`.
    pub fn parsed<T: FromStr>(&self, key: &str) -> Result<T, Refusal> {
        let wrong = |_| Refusal::bad(format!("The field `{key}` cannot have that value."));
        self.text(key)?.trim().parse().map_err(wrong)
    }

    pub fn parsed_if_given<T: FromStr>(&self, key: &str) -> Result<Option<T>, Refusal> {
        self.optional(key).map(|_| self.parsed(key)).transpose()
    }

    pub fn student(&self) -> Result<&Student, Refusal> {
        match &self.visitor {
            Visitor::Student(student) => Ok(student),
            _ => Err(Refusal::new(
                StatusCode::FORBIDDEN,
                "Only a student has a bot here. Staff bots are added with `dealer ladder add`.",
            )),
        }
    }
}
