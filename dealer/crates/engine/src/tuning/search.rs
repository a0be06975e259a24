//! A search in ranges: it turns the points of [`Spsa`] into commands, and their results into rows.

use dealer_common::{Result, bad_input};
use dealer_games::seed::{Purpose, Seed};
use dealer_process::Runtime;
use dealer_results::tuning::{SearchedRange, Tuning, Variant};

use super::{
    Settings,
    method::Method,
    race::mean,
    range::Range,
    results::Results,
    round::Round,
    spsa::{Point, Shape, Spsa},
    template::{Candidate, Template},
};

pub struct Search {
    template: Template,
    /// The name and the range of each placeholder.
    ranges: Vec<(String, Range)>,
    spsa: Spsa,
    deals: u32,
    confirmation_games: u32,
    rows: Vec<Variant>,
}

impl Search {
    pub fn new(settings: &Settings, runtime: &Runtime) -> Result<Self> {
        let template = Template::new(&settings.command, runtime.workdir())?;
        let mut ranges = Vec::new();
        for (name, text) in template.assign(&settings.ranges, "--range", "0..1.0")? {
            if text.trim() == "0..1" {
                let advice = "write 0..1.0 for the fractions between them";
                runtime.monitor().warn(&format!("{{{name}}} takes only 0 and 1; {advice}"));
            }
            ranges.push((name.to_owned(), Range::parse(text)?));
        }
        let (games, seats) = (settings.games, settings.against.len() as u32 + 1);
        let usual_confirmation = (games / 10 / seats).max(1) * seats;
        let set_aside = if settings.confirm.is_some() { 0 } else { 2 * usual_confirmation };
        let shape = Shape::within(games.saturating_sub(set_aside), seats).ok_or_else(|| {
            bad_input!(
                "--games {games} is too few: it is for the whole search, which needs thousands"
            )
        })?;
        // No round has this seed, so these lots tell nothing about any deal.
        let rng = Seed::new(&format!("{}/search", settings.seed)).rng(Purpose::Deal, 0);
        let spsa = Spsa::new(shape, ranges.iter().map(|(_, range)| range.grain()).collect(), rng);
        let confirmation_games = settings.confirm.unwrap_or(usual_confirmation);
        Ok(Self {
            template,
            ranges,
            spsa,
            deals: shape.deals,
            confirmation_games,
            rows: Vec::new(),
        })
    }

    fn candidate(&self, point: &Point) -> Result<Candidate> {
        let values = self.ranges.iter().zip(point);
        let values = values.map(|((name, range), &at)| (name.as_str(), range.text(at)));
        self.template.fill(&values.collect::<Vec<_>>())
    }

    /// The result and its rival, which is the start. If the search has ended where it began, the
    /// rival has the first parameter at an end of its range.
    fn finalists(&self) -> Result<[Point; 2]> {
        let (result, mut rival) = (self.spsa.result(), self.spsa.path()[0].clone());
        for end in [0.0, 1.0] {
            if self.candidate(&result)? == self.candidate(&rival)? {
                rival[0] = end;
            }
        }
        Ok([result, rival])
    }

    fn searched(&self, round: Round) -> Round {
        Round { searched: Some(self.template.text().to_owned()), ..round }
    }
}

impl Method for Search {
    fn next_round(&self) -> Result<Option<Round>> {
        let Some((number, probes)) = self.spsa.next_round() else { return Ok(None) };
        let variants = probes.iter().map(|probe| self.candidate(probe)).collect::<Result<_>>()?;
        Ok(Some(self.searched(Round::numbered(number, variants, self.deals))))
    }

    fn add_round(&mut self, results: &[Results]) -> Result<()> {
        let (all, played) = (Results::sum(results), self.rows.len());
        let row = all.row(self.candidate(&self.spsa.path()[played])?, all.estimate());
        self.rows.push(Variant { round: Some(played as u32 + 1), ..row });
        self.spsa.add_round(&results.iter().map(|it| mean(&it.scores)).collect::<Vec<_>>());
        Ok(())
    }

    fn confirmation(&self) -> Result<Round> {
        let [result, rival] = self.finalists()?;
        let finalists = [self.candidate(&result)?, self.candidate(&rival)?];
        Ok(self.searched(Round::confirmation(finalists, self.confirmation_games)))
    }

    fn add_confirmation(&mut self, round: &Round, results: &[Results]) {
        let finalists = round.variants.iter().cloned().zip(results);
        self.rows.extend(finalists.map(|(one, results)| results.row(one, results.estimate())));
    }

    fn describe(&self, tuning: &mut Tuning) -> Result<()> {
        let best = match (&tuning.confirmation, self.finalists()?) {
            (None, _) => None,
            (Some(it), [result, _]) if it.best.name == self.candidate(&result)?.name => {
                Some(result)
            }
            (Some(_), [_, rival]) => Some(rival),
        };
        let describe = |(index, (name, range)): (usize, &(String, Range))| SearchedRange {
            name: name.clone(),
            low: range.value(0.0),
            high: range.value(1.0),
            path: self.spsa.path().iter().map(|point| range.value(point[index])).collect(),
            best: best.as_ref().map(|point| range.value(point[index])),
        };
        tuning.ranges = self.ranges.iter().enumerate().map(describe).collect();
        tuning.variants.clone_from(&self.rows);
        Ok(())
    }
}
