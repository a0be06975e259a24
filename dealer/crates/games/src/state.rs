//! The `state` that `full_state` adds to requests, spliced from lines that are already encoded.

/// The fields of a seat's `game_start`, and the notices since.
#[derive(Clone, Default)]
pub struct State {
    fields: Vec<u8>,
    history: Vec<u8>,
}

impl State {
    /// Takes a notice as the rules write it. The first is `game_start`.
    pub fn add(&mut self, line: &[u8]) {
        let notice = line.trim_ascii_end();
        if self.fields.is_empty() {
            let fields = notice.strip_prefix(br#"{"type":"game_start","#).unwrap_or_default();
            fields.strip_suffix(b"}").unwrap_or_default().clone_into(&mut self.fields);
            return;
        }
        if !self.history.is_empty() {
            self.history.push(b',');
        }
        self.history.extend_from_slice(notice);
    }

    /// Makes `state` the last field of the request with which `line` ends. `own` is the
    /// request's own `state`, which goes inside it.
    pub fn attach_to(&self, line: &mut Vec<u8>, own: Option<&[u8]>) {
        line.truncate(line.len().saturating_sub("}\n".len()));
        for part in [br#","state":{"#, &self.fields[..], br#","history":["#, &self.history, b"]}\n"]
        {
            line.extend_from_slice(part);
        }
        if let Some(own) = own {
            add_state(line, own);
        }
        line.pop();
        line.extend_from_slice(b"}\n");
    }
}

/// Adds a `state` field to the object with which `line` ends.
pub fn add_state(line: &mut Vec<u8>, value: &[u8]) {
    add_field(line, br#","state":"#, value);
}

/// Adds a field to the object with which `line` ends. `key` includes its comma, quotes and colon.
pub fn add_field(line: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    line.truncate(line.len().saturating_sub("}\n".len()));
    for part in [key, value, b"}\n"] {
        line.extend_from_slice(part);
    }
}
