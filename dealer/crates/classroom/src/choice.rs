//! Chooses among several programs, by which of them answers `hello`.

use dealer_common::text::some_of;

use crate::{
    contenders::Contender,
    error::{Error, Result, reject},
    findings::Findings,
    languages::notebook,
    paths::{self, OWN_FOLDER},
};

/// The number of trials is limited, since each may take a build and the whole start-up time limit.
const MAX_TRIED: usize = 8;

/// Says whether the program at a path answers `hello`.
pub type Trial<'a> = &'a dyn Fn(&str) -> Result<bool>;

pub struct Chooser<'a> {
    /// If this is `None`, nothing is started and the likeliest program is chosen.
    pub trial: Option<Trial<'a>>,
    /// Whether to try programs that do not look like bots. This is off for a user's own folder,
    /// which may hold scripts that are not meant to be run.
    pub tries_unlikely: bool,
    /// The entrant's name in a tournament, for advice on how to write an override.
    pub entrant: Option<&'a str>,
}

impl Chooser<'_> {
    /// Returns the path of the bot. `all` must be sorted by rank, and not empty. Programs for which
    /// `code` gives the same value are interchangeable.
    pub fn choose<'c>(
        &self,
        all: &'c [Contender],
        code: impl Fn(&str) -> String,
        findings: &mut Findings,
    ) -> Result<&'c str> {
        let tried: Vec<&Contender> =
            all.iter().filter(|it| self.tries_unlikely || !it.rank.is_unlikely).collect();
        let (Some(trial), [_, _, ..]) = (self.trial, &tried[..]) else {
            let first = tried.first().copied().unwrap_or(&all[0]);
            if tried.len() > 1 {
                let names = names(tried);
                findings.choices.push(format!("Whichever of {names} answers `hello` will play."));
            }
            return Ok(&first.path);
        };
        let mut silent: Vec<&Contender> = Vec::new();
        for equals in tried.chunk_by(|a, b| a.rank == b.rank) {
            if equals[0].rank.is_untouched && silent.iter().any(|it| it.is_own_bot) {
                break;
            }
            if silent.len() + equals.len() > MAX_TRIED {
                match equals[0].rank.is_unlikely {
                    true => continue,
                    false => return Err(self.ambiguity(equals, "there are too many to try")),
                }
            }
            let mut answering = Vec::new();
            for &contender in equals {
                let answers = match trial(&contender.path) {
                    // A missing interpreter is no host error here, since this script is probably
                    // not the bot.
                    Err(Error::Dealer(dealer_common::Error::Host(_)))
                        if contender.rank.is_unlikely =>
                    {
                        false
                    }
                    answers => answers?,
                };
                if answers { &mut answering } else { &mut silent }.push(contender);
            }
            let Some(&first) = answering.first() else { continue };
            if answering[1..].iter().any(|other| code(&other.path) != code(&first.path)) {
                return Err(self.ambiguity(&answering, "each answers `hello`"));
            }
            explain(first, all, &silent, findings);
            return Ok(&first.path);
        }
        // No program answered. The likeliest is chosen anyway, so that the student is shown why it
        // fails.
        let failed = silent.iter().find(|it| it.is_own_bot).or(silent.first()).copied();
        let failed = failed.unwrap_or(&all[0]);
        let (tried, path) = (names(silent), shown(&failed.path));
        findings
            .choices
            .push(format!("{path} is taken as the bot; none of {tried} answers `hello`."));
        if let Some(starter) = all.iter().find(|it| it.rank.is_untouched && it.path != failed.path)
        {
            let starter = shown(&starter.path);
            findings
                .choices
                .push(format!("{starter} is an untouched starter, so it does not play."));
        }
        Ok(&failed.path)
    }

    fn ambiguity(&self, among: &[&Contender], why: &str) -> Error {
        let example = toml::Value::from(shown(&among[0].path));
        let advice = match self.entrant {
            Some(name) => {
                let is_bare =
                    name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
                let key =
                    if is_bare { name.to_owned() } else { toml::Value::from(name).to_string() };
                format!(
                    "or write `main = {example}` under `[entrants.{key}]` in the tournament file"
                )
            }
            None => "or give `run` in a bot.toml".to_owned(),
        };
        let among = names(among.iter().copied());
        reject!("it is ambiguous which of {among} is the bot, as {why}; hand in only one, {advice}")
    }
}

fn explain(chosen: &Contender, all: &[Contender], silent: &[&Contender], findings: &mut Findings) {
    let path = shown(&chosen.path);
    let reason = |other: &Contender| match (chosen.rank, other.rank) {
        _ if silent.iter().any(|it| it.path == other.path) => "no answer to `hello`",
        (own, its) if own == its => "the same code",
        (_, its) if its.is_untouched => "an untouched starter",
        (_, its) if its.is_unlikely => "no sign of a bot",
        (own, its) if its.is_starters_code && !own.is_starters_code => "the starter's code",
        (own, its) if its.is_notebook && !own.is_notebook => "a notebook",
        (own, its) if its.has_unusual_name && !own.has_unusual_name => {
            "not called main, bot or player"
        }
        (own, its) if its.is_imported && !own.is_imported => "used by another file",
        (own, its) if its.is_build_script && !own.is_build_script => "a build script",
        _ => "in a deeper folder",
    };
    let others: Vec<&Contender> = all.iter().filter(|other| other.path != chosen.path).collect();
    let described: Vec<String> =
        others.iter().map(|other| format!("{} ({})", shown(&other.path), reason(other))).collect();
    findings.choices.push(format!("{path} plays, and not {}.", some_of(&described)));

    let rivals = others.iter().filter(|other| other.is_own_bot && reason(other) != "the same code");
    let rivals = names(rivals.copied().filter(|other| !other.rank.is_imported));
    if !rivals.is_empty() {
        findings.doubt = Some(format!("{path} plays, but {rivals} may be the bot that was meant"));
        findings.flags.extend(findings.doubt.clone());
    }
}

/// The name that the student knows a program by.
fn shown(path: &str) -> &str {
    if path.starts_with(OWN_FOLDER) { paths::file_name(path) } else { notebook::shown(path) }
}

fn names<'a>(contenders: impl IntoIterator<Item = &'a Contender>) -> String {
    some_of(&contenders.into_iter().map(|it| shown(&it.path)).collect::<Vec<_>>())
}
