//! Puts JSON and text into a page.

use serde::Serialize;

/// `value` as JSON that is safe inside a `<script>` element: `<` is escaped, so it cannot close it.
pub fn embed(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("keys are text or numbers").replace('<', "\\u003c")
}

/// Makes text safe between the tags of a page.
pub fn escape(text: &str) -> String {
    dealer_common::text::printable(text).replace('&', "&amp;").replace('<', "&lt;")
}
