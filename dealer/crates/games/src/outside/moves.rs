//! Moves as JSON text.

use serde_json::{Value, value::RawValue};

/// The most bytes of a move, or of a list of them, that are quoted.
pub const MAX_QUOTED_BYTES: usize = 200;

/// Adds valid JSON to `out` without its white space, and without anything that a reader might take
/// for a line end.
pub fn push_compact(out: &mut String, json: &str) {
    if !json.bytes().any(|byte| byte <= b' ' || byte == "\u{2028}".as_bytes()[0]) {
        return out.push_str(json);
    }
    let (mut in_string, mut is_escaped) = (false, false);
    for letter in json.chars() {
        match letter {
            '\u{2028}' => out.push_str("\\u2028"),
            '\u{2029}' => out.push_str("\\u2029"),
            ..=' ' if !in_string => {}
            _ => out.push(letter),
        }
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
    }
}

pub fn compact(json: &str) -> String {
    let mut out = String::with_capacity(json.len());
    push_compact(&mut out, json);
    out
}

/// The moves that a seat may make.
pub struct Legal {
    /// The moves as JSON, with commas between them.
    text: String,
    ends: Vec<usize>,
}

impl Legal {
    pub fn new(moves: &[&RawValue]) -> Self {
        let mut text = String::with_capacity(moves.iter().map(|one| one.get().len() + 1).sum());
        let ends = moves.iter().map(|one| {
            if !text.is_empty() {
                text.push(',');
            }
            push_compact(&mut text, one.get());
            text.len()
        });
        let ends = ends.collect();
        Self { text, ends }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, place: usize) -> &str {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before] + 1);
        &self.text[start..self.ends[place]]
    }

    /// The referee's own spelling of the move `json`, if that is legal.
    pub fn find(&self, json: &str) -> Option<&str> {
        let all = || (0..self.count()).map(|place| self.get(place));
        all().find(|&one| one == json).or_else(|| {
            let wanted: Value = json.parse().ok()?;
            all().find(|one| one.parse().is_ok_and(|one| is_same(&one, &wanted)))
        })
    }
}

/// Compares like `==`, except that 2.0 equals 2, since some JSON libraries write every number that
/// way.
fn is_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) if a.is_f64() || b.is_f64() => {
            a.as_f64() == b.as_f64()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_outside_strings_is_dropped() {
        assert_eq!(compact("[ \"a \\\" b\\\\\" ,\r1 ]"), r#"["a \" b\\",1]"#);
    }

    #[test]
    fn moves_are_compared_as_values() {
        let moves: Vec<&RawValue> = serde_json::from_str(r#"[1, {"x": 2, "y": ["é"]}]"#).unwrap();
        let legal = Legal::new(&moves);
        assert_eq!(legal.find("1.0"), Some("1"));
        assert_eq!(legal.find(r#"{"y":["\u00e9"],"x":2}"#), Some(r#"{"x":2,"y":["é"]}"#));
        for wrong in [r#""1""#, "true", "[1]", r#"{"x":2}"#] {
            assert_eq!(legal.find(wrong), None, "{wrong}");
        }
    }
}
