//! Signing in and out.

use std::sync::Arc;

use dealer_common::Result;
use hyper::header::SET_COOKIE;
use serde_json::{Value, json};

use crate::{
    accounts::Visitor,
    http::{Answer, Call, Reply},
    site::Site,
};

/// Half a year, which outlasts a term.
const COOKIE_SECONDS: u32 = 183 * 24 * 3600;

/// Puts the token that came with the request into a cookie, where no script can read it.
pub fn sign_in(site: &Arc<Site>, call: &Call) -> Answer {
    let cookie = cookie(site, call, call.token.as_deref().unwrap_or_default(), COOKIE_SECONDS);
    Ok(Reply::done("Signed in.").with(SET_COOKIE, &cookie))
}

pub fn sign_out(site: &Arc<Site>, call: &Call) -> Answer {
    Ok(Reply::done("Signed out.").with(SET_COOKIE, &cookie(site, call, "", 0)))
}

/// Without a `Path` it holds for the folder of `sign-in`, wherever a proxy has put that.
fn cookie(site: &Site, call: &Call, value: &str, seconds: u32) -> String {
    let (name, secure) =
        (&site.accounts.cookie_name, if call.is_over_tls { "; Secure" } else { "" });
    format!("{name}={value}; Max-Age={seconds}; HttpOnly; SameSite=Strict{secure}")
}

/// Who the visitor is, and what the ladder plays.
pub fn me(site: &Arc<Site>, call: &Call) -> Answer {
    site.visitors.answer(&call.visitor.key(), &|| describe(site, &call.visitor))
}

fn describe(site: &Site, visitor: &Visitor) -> Result<Value> {
    let (role, name) = match visitor {
        Visitor::Nobody => ("nobody", ""),
        Visitor::Student(student) => ("student", &*student.name),
        Visitor::Organiser => ("organiser", "the organiser"),
    };
    let bot = match visitor {
        Visitor::Student(student) => site.ladder.bot_of(student)?,
        _ => None,
    };
    let bot = match bot {
        Some(name) if site.ladder.settings()?.aliases => Some(site.ladder.bot(&name)?.alias),
        bot => bot,
    };
    let plan = site.ladder.plan();
    Ok(json!({
        "role": role,
        "name": name,
        "bot": bot,
        "game": site.game.name(),
        "cells": plan.cell_labels(),
        "timeout_ms": plan.limits.timeout_ms,
    }))
}
