//! Finds mistakes that the compiler accepts in a bot made from the C++ starter.
//!
//! The other starters find these at run time. A C++ program cannot inspect its own methods, so the
//! dealer reads the source instead.

use dealer_common::text::nearest;

use super::c;
use crate::{paths, source, tree::Tree};

const HELPERS: [&str; 3] = ["dealer.hpp", "game.hpp", "any_game.hpp"];
/// Larger sources are not checked, so that the check stays quick.
const MAX_SOURCE: usize = 1 << 20;

struct Hook<'a> {
    name: &'a str,
    has_result: bool,
}

/// A sentence for each misspelt hook, and for each hook that lacks its `return`.
pub fn mistakes(tree: &Tree) -> Vec<String> {
    let (helpers, own): (Vec<String>, Vec<String>) = tree
        .select(|path| c::is_source(path) || crate::programs::is_header(path))
        .into_iter()
        .partition(|path| HELPERS.contains(&paths::file_name(path)));
    let size: usize = helpers.iter().chain(&own).map(|path| tree.bytes(path).len()).sum();
    if helpers.is_empty() || size > MAX_SOURCE {
        return Vec::new();
    }
    let [helpers, own] = [helpers, own]
        .map(|files| files.iter().map(|path| tree.text(path)).collect::<Vec<_>>().join("\n"));
    let (helpers, own) = (source::tokens(&helpers), source::tokens(&own));
    let hooks = hooks(&helpers);
    let mentions = |name: &str| own.iter().filter(|&&token| token == name).take(2).count();

    let mut found = Vec::new();
    for (name, body) in functions(&own) {
        if let Some(hook) = hooks.iter().find(|hook| hook.name == name) {
            if hook.has_result && !body.iter().any(|token| ["return", "throw"].contains(token)) {
                found.push(format!("{name}() has no `return`, so its result is garbage."));
            }
        } else if let Some(hook) = nearest(name, hooks.iter().map(|hook| hook.name))
            && mentions(hook) == 0
            && mentions(name) == 1
        {
            found.push(format!("{name}() is never called; did you mean {hook}()?"));
        }
    }
    found
}

fn hooks<'a>(tokens: &[&'a str]) -> Vec<Hook<'a>> {
    let hook = |after_virtual: &[&'a str]| {
        let head = after_virtual.split(|&token| token == "(").next()?;
        Some(Hook { name: head.last()?, has_result: head[0] != "void" })
    };
    tokens.split(|&token| token == "virtual").skip(1).filter_map(hook).collect()
}

/// The name and the body of each function that is not inside another.
fn functions<'a>(mut tokens: &'a [&'a str]) -> Vec<(&'a str, &'a [&'a str])> {
    let mut found = Vec::new();
    while let [name, rest @ ..] = tokens {
        tokens = rest;
        if rest.first() == Some(&"(") && name.starts_with(source::is_word) {
            let after = &rest[bracketed(rest, "(", ")")..];
            let is_qualifier = |token: &&&str| ["const", "override", "final"].contains(token);
            tokens = &after[after.iter().take_while(is_qualifier).count()..];
            if tokens.first() == Some(&"{") {
                let (body, after) = tokens.split_at(bracketed(tokens, "{", "}"));
                found.push((*name, body));
                tokens = after;
            }
        }
    }
    found
}

/// Counts the tokens from the first, which is `open`, up to and including the matching `close`.
fn bracketed(tokens: &[&str], open: &str, close: &str) -> usize {
    let mut depth = 0;
    let is_partner = |&token: &&str| {
        depth += i32::from(token == open) - i32::from(token == close);
        depth == 0
    };
    tokens.iter().position(is_partner).map_or(tokens.len(), |place| place + 1)
}
