//! A person's game against a bot. Each person has one table, and can see no other.

use std::{sync::Arc, thread};

use dealer_common::{Context, Result};
use dealer_engine::{
    ladder::{Arena, GameId, PlayedGame, VersionId, now},
    players::{Person, Player},
};
use dealer_results::Record;
use serde_json::{Value, json};

use super::games::story;
use crate::{
    accounts::random_bytes,
    http::{Answer, Call, Refusal, Reply},
    names::Names,
    site::Site,
    table::{BrowserScreen, Setting, Table},
};

/// Every other seat goes to a copy of the bot in `opponent`.
pub fn start(site: &Arc<Site>, call: &Call) -> Answer {
    site.arena()?;
    let names = Names::of(&site.ladder)?;
    let (bot, version) = names.find_playing(call.text("opponent")?)?;
    let cell: usize = call.parsed_if_given("cell")?.unwrap_or(0);
    let seats = site.ladder.plan().cells.get(cell).map(|cell| cell.seats);
    let seats = seats.ok_or_else(|| Refusal::bad("This ladder has no such settings."))?;
    let seat = usize::from(random_bytes()?[0]) % seats;
    let setting = Setting { opponent: bot.name.clone(), version, cell, seats, seat };
    let (table, slot) = site.tables.open(&call.visitor.key(), setting)?;

    let (own_site, own_table) = (site.clone(), table.clone());
    let run = move || {
        let Some(arena) = &own_site.arena else { return };
        own_table.finish(play(arena, &own_table), &|cause| own_site.note_trouble(cause));
        drop(slot);
    };
    let started = thread::Builder::new().name("table".into()).spawn(run);
    started
        .inspect_err(|_| site.tables.leave(&call.visitor.key()))
        .context("cannot start a thread")?;
    table.wait_briefly();
    view(site, call)
}

fn play(arena: &Arena, table: &Arc<Table>) -> Result<Record> {
    let (game, Setting { version, cell, seats, seat, .. }) =
        (&*arena.config().game, &table.setting);
    let player = |place| -> Result<Box<dyn Player>> {
        if place != *seat {
            return arena.player(*version);
        }
        let screen = BrowserScreen::new(table.clone(), game);
        Ok(Box::new(Person::new(game.keyboard().interpreter(), Box::new(screen))))
    };
    let mut players = (0..*seats).map(player).collect::<Result<Vec<_>>>()?;
    arena.exhibition(*cell, &mut players, &table.monitor)
}

/// `null` if the visitor has no table.
pub fn view(site: &Arc<Site>, call: &Call) -> Answer {
    let Some(table) = site.tables.of(&call.visitor.key()) else {
        return Ok(Reply::json(&Value::Null));
    };
    let mut view = table.view();
    view["opponent"] = Names::of(&site.ladder)?.shown_for(&table.setting.opponent).into();
    Ok(Reply::json(&view))
}

fn own_table(site: &Site, call: &Call) -> Result<Arc<Table>, Refusal> {
    let advice = "You have no game, perhaps because the site was restarted. Start a new one.";
    site.tables.of(&call.visitor.key()).ok_or_else(|| Refusal::missing(advice))
}

/// `turn` names the prompt, so that a second click or an old tab answers no other.
pub fn answer(site: &Arc<Site>, call: &Call) -> Answer {
    let table = own_table(site, call)?;
    table.answer(call.text("turn")?, call.optional("text").unwrap_or_default());
    table.wait_briefly();
    view(site, call)
}

pub fn leave(site: &Arc<Site>, call: &Call) -> Answer {
    site.tables.leave(&call.visitor.key());
    view(site, call)
}

/// Everyone's cards, and so only once the game is over.
pub fn replay(site: &Arc<Site>, call: &Call) -> Answer {
    let table = own_table(site, call)?;
    let unfinished = || Refusal::not_now("The replay is shown once the game has been played out.");
    let record = table.record().ok_or_else(unfinished)?;
    let Setting { opponent, version, cell, seats, seat } = &table.setting;
    let played = PlayedGame {
        id: GameId::Challenge(0),
        time: now(),
        record: record.with_seats::<VersionId>(vec![*version; *seats]),
        seats: vec![(opponent.clone(), 0); *seats],
    };
    let names = Names::of(&site.ladder)?;
    let player = |place| match place == *seat {
        true => json!({"name": "You", "person": true}),
        false => json!({"name": names.shown_for(opponent)}),
    };
    let entry = json!({"number": "own", "cell": cell, "players": (0..*seats).map(player).collect::<Value>()});
    Ok(Reply::json(&json!({"entry": entry, "story": story(site, &played)?})))
}
