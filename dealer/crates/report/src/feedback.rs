//! A file for each student: their own results, faults and log, and nothing private of anyone else's.

use std::{fs, path::Path};

use dealer_common::{
    Context, Result,
    files::{cannot_write, file_name},
    text::{count, duration, percent, printable, printable_lines, table},
};
use dealer_games::SeatFault;
use dealer_results::{
    BOTS_FOLDER, Excluded, RunConfig, RunFolder,
    stats::{Summary, Tally},
};

use crate::{
    coach::Review,
    faults::{Example, FaultExamples},
};

pub fn write_all(
    dir: &Path,
    config: &RunConfig,
    summary: &Summary,
    faults: &FaultExamples,
    reviews: &[Review],
) -> Result<()> {
    let folder = dir.join("feedback");
    fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    // Tracebacks show the host folder in which a bot ran, which students should not see.
    let homes = format!("{}/", dir.canonicalize()?.join(BOTS_FOLDER).display());
    let write = |name: &str, body: String| {
        let body = body.replace(&homes, "");
        let path = folder.join(file_name(name) + ".txt");
        let text = printable_lines(&format!("Feedback for {name}\n\n{body}")) + "\n";
        fs::write(&path, text).with_context(|| cannot_write(&path))
    };
    for (entrant, rank) in summary.order().into_iter().zip(summary.ranks()) {
        let name = config.name(entrant);
        if let Some(postponed) = &config.plan.entrants[entrant].postponed {
            let cause = &postponed.reason;
            write(
                name,
                format!(
                    "You have no result yet. The computer that ran the games had trouble, which is not \
                 held against you.\nFor your instructor: {cause}\n"
                ),
            )?;
            continue;
        }
        let log = fs::read(RunFolder::log_path(dir, name)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log).into_owned();
        let faults = faults.of(entrant).map(fault).chain(crashes_between_games(&log));
        let sections = [
            cautions(config, summary, entrant),
            results(config, summary, entrant, rank),
            section("Faults", faults.collect(), "None.\n"),
            section(
                "What your bot missed",
                reviews[entrant].to_string(),
                "Nothing was reviewed.\n",
            ),
            section("Your bot's log", log, "It is empty.\n"),
        ];
        write(name, sections.concat())?;
    }
    for Excluded { name, reason, output, .. } in &config.plan.excluded {
        write(name, format!("Your submission could not play: {reason}\n\n{output}"))?;
    }
    Ok(())
}

/// What the student must know before reading the figures.
fn cautions(config: &RunConfig, summary: &Summary, entrant: usize) -> String {
    let (played, total) = (summary.standings.games, config.schedule.total());
    let mut text = String::new();
    if played < total.into() {
        text +=
            &format!("These results are provisional: {played} of {total} games are played.\n\n");
    }
    if let Some(Excluded { reason, output, .. }) = &config.plan.entrants[entrant].broken_version {
        let output = output.trim_end();
        text += &format!(
            "Your newest version could not play: {reason}\n{output}\n\nThe results below are those of your earlier one.\n\n"
        );
    }
    text
}

fn section(title: &str, body: String, if_empty: &str) -> String {
    let body = if body.trim().is_empty() { if_empty } else { &body };
    format!("\n{title}\n{}\n{body}", "-".repeat(title.len()))
}

fn results(config: &RunConfig, summary: &Summary, entrant: usize, rank: usize) -> String {
    let (plan, standings) = (&config.plan, &summary.standings);
    let (tally, thinking) = (standings.tallies[entrant], &standings.thinking[entrant]);
    let (low, high) = tally.win_interval();
    let mut text = format!(
        "Game:     {}\nRank:     {rank} of {}\nGames:    {}\nWins:     {} ({}; 95% interval {} to {})\n\
         Score:    {:.3} (the mean share of opponents ranked below you)\n",
        plan.game,
        plan.entrants.len(),
        tally.games,
        tally.wins,
        percent(tally.win_rate()),
        percent(low),
        percent(high),
        tally.score(),
    );
    if let Some(rating) = summary.ratings.as_ref().map(|all| all[entrant]) {
        let (value, low, high, tier) = (rating.value, rating.low, rating.high, rating.tier);
        text +=
            &format!("Rating:   {value:.0} (95% interval {low:.0} to {high:.0}), tier {tier}\n");
    }
    let [median, slowest] = [thinking.median(), thinking.slowest()].map(duration);
    let limit = plan.limits.timeout().map_or("none".to_owned(), duration);
    text += &format!("Replies:  median {median}, slowest {slowest}, limit {limit}\n");
    let seats = (0..).map(|seat| seat.to_string());
    text += &section("By seat", tallies("Seat", seats, &summary.by_seat[entrant]), "");
    if plan.cells.len() > 1 {
        let cells = tallies("Settings", plan.cell_labels().into_iter(), &summary.by_cell[entrant]);
        text += &section("By settings", cells, "");
    }
    text
}

fn tallies(title: &str, labels: impl Iterator<Item = String>, tallies: &[Tally]) -> String {
    let rows = labels.zip(tallies).map(|(label, tally)| {
        vec![
            label,
            tally.games.to_string(),
            tally.wins.to_string(),
            format!("{:.3}", tally.score()),
        ]
    });
    table(&[title, ">Games", ">Wins", ">Score"], rows)
}

/// These are in no game's record, so the log is the only account of them.
fn crashes_between_games(log: &str) -> Option<String> {
    let times = log.lines().filter(|&line| line == RunFolder::CRASH_NOTE).count();
    (times > 0).then(|| {
        format!(
            "crash between games, at least {}. It cost you no game, since your bot was started again.\n  \
             mend:   look at its handling of the game's end (game_end); the log below has the error\n",
            count(times, "time")
        )
    })
}

fn fault(Example { times, game, instance }: &Example) -> String {
    let SeatFault { seat, round, fault } = instance;
    let (games, detail) = (count(*times, "game"), printable(&fault.detail));
    let place = format!("game {game}, seat {seat}, round {round}");
    format!("{} in {games}, first in {place}: {detail}{}\n\n", fault.kind, fault.evidence())
}
