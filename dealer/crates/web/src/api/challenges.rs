//! Unrated games that a student asks for. They are played on a thread, and the page asks how it goes.

use std::{sync::Arc, thread};

use dealer_common::{Context, lock, text::count};
use serde_json::{Value, json};

use super::games::entry;
use crate::{
    http::{Answer, Call, Refusal, Reply},
    limits::{CHALLENGE_GAMES, CHALLENGES_AN_HOUR, Challenges},
    names::Names,
    site::Site,
};

const LISTED: usize = 2 * CHALLENGE_GAMES as usize;

pub fn start(site: &Arc<Site>, call: &Call) -> Answer {
    site.arena()?;
    let games: u32 = call.parsed("games")?;
    if !(1..=CHALLENGE_GAMES).contains(&games) {
        return Err(Refusal::bad(format!("A challenge has from 1 to {CHALLENGE_GAMES} games.")));
    }
    let names = Names::of(&site.ladder)?;
    let own = names.own(&call.visitor)?.filter(|bot| bot.playing.is_some() && !bot.is_removed);
    let own =
        own.ok_or_else(|| Refusal::not_now("You have no bot that plays. Upload one first."))?;
    let (opponent, _) = names.find_playing(call.text("opponent")?)?;
    let (own, opponent) = (own.name.clone(), opponent.name.clone());
    if own == opponent {
        return Err(Refusal::bad("Choose another bot than your own."));
    }
    let Challenges { running, rate, failures } = &site.challenges;
    let slot = running.take(&own).ok_or_else(|| match running.is_held_by(&own) {
        true => Refusal::too_many("Your last challenge is still being played. Wait for it."),
        false => Refusal::too_many("Other challenges are being played. Try again in a minute."),
    })?;
    if !rate.allow(&own) {
        let advice =
            format!("A bot may make {CHALLENGES_AN_HOUR} challenges an hour. Try again later.");
        return Err(Refusal::too_many(advice));
    }
    lock(failures).remove(&own);
    let site = site.clone();
    let play = move || {
        let played =
            site.arena.iter().try_for_each(|it| it.challenge(&own, &opponent, games).map(drop));
        if let Err(error) = played {
            // The ladder's words may name the opponent, whom an alias is to hide.
            let advice =
                "The challenge could not be played. Try again, and tell the organiser if it lasts.";
            lock(&site.challenges.failures).insert(own.clone(), advice.to_owned());
            site.note_trouble(format!("a challenge by {own} failed: {error}"));
        }
        drop(slot);
    };
    thread::Builder::new().name("challenge".into()).spawn(play).context("cannot start a thread")?;
    Ok(Reply::done(format!("Asked for {}.", count(games, "unrated game"))))
}

pub fn list(site: &Arc<Site>, call: &Call) -> Answer {
    let names = Names::of(&site.ladder)?;
    let own = names.own(&call.visitor)?.map(|bot| &*bot.name);
    // This comes first, so that a challenge that has ended is never without its games.
    let is_running = own.is_some_and(|own| site.challenges.running.is_held_by(own));
    let games = own.map_or(Ok(Vec::new()), |own| site.ladder.challenges(own, LISTED))?;
    Ok(Reply::json(&json!({
        "running": is_running,
        "failure": own.and_then(|own| lock(&site.challenges.failures).get(own).cloned()),
        "games": games.iter().map(|game| entry(&names, game)).collect::<Value>(),
    })))
}
