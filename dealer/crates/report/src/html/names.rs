//! What the report calls each bot and game, and the order in which it lists the bots.

use std::path::Path;

use dealer_common::{
    Result,
    text::{excerpt, is_color},
};
use dealer_results::{Entrant, RunConfig, schedule::Design, stats::Summary};

use super::anonymity::{Renumbering, aliases};

const NAME_LIMIT: usize = 255;

/// How one bot is shown.
#[derive(Clone, serde::Serialize, ts_rs::TS)]
pub struct Label {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    display_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    color: Option<String>,
}

/// Whose names a page replaces with aliases.
#[derive(Clone, Copy, PartialEq)]
pub enum Hidden {
    Nobody,
    Students,
    Everyone,
}

pub struct Names {
    /// One for each entrant, followed by one for each excluded submission.
    labels: Vec<Label>,
    /// Each entrant with its rank, best first.
    pub ranking: Vec<(usize, usize)>,
    /// Each entrant's place in [`Self::ranking`], by which the report's data refers to it.
    pub places: Vec<usize>,
    renumbering: Option<Renumbering>,
}

impl Names {
    pub fn new(dir: &Path, config: &RunConfig, summary: &Summary, hidden: Hidden) -> Result<Self> {
        let plan = &config.plan;
        let excluded = plan.excluded.iter().map(|one| Label::plain(short(&one.name)));
        let mut labels: Vec<Label> = plan.entrants.iter().map(Label::of).chain(excluded).collect();
        let anonymous = hidden != Hidden::Nobody;
        if anonymous {
            for (index, alias) in aliases(dir, plan)?.into_iter().enumerate() {
                let is_staff = plan.entrants.get(index).is_some_and(|it| !it.submitted);
                if hidden == Hidden::Everyone || !is_staff {
                    labels[index] = Label::plain(alias);
                }
            }
        }
        let mut ranking: Vec<_> = summary.order().into_iter().zip(summary.ranks()).collect();
        if anonymous {
            // Sort ties by alias, or their order would give away their real names.
            ranking.sort_by_key(|&(entrant, rank)| (rank, &labels[entrant].name));
        }
        // A ladder's retired versions are last, and keep their places.
        let mut places: Vec<usize> = (0..plan.entrants.len()).collect();
        for (place, &(entrant, _)) in ranking.iter().enumerate() {
            places[entrant] = place;
        }
        let is_gauntlet = matches!(plan.design, Design::Gauntlet { .. });
        let renumbering = (anonymous && is_gauntlet).then(|| Renumbering::new(config));
        Ok(Self { labels, ranking, places, renumbering })
    }

    pub fn renumbers_games(&self) -> bool {
        self.renumbering.is_some()
    }

    /// The number under which a game is shown.
    pub fn game_number(&self, number: u32) -> u64 {
        self.renumbering.as_ref().map_or(number.into(), |it| it.apply(number.into()))
    }

    /// What each entrant, and then each excluded submission, is called.
    pub fn shown_names(&self) -> impl Iterator<Item = &str> {
        self.labels.iter().map(|one| one.name.as_str())
    }

    pub fn label(&self, entrant: usize) -> &Label {
        &self.labels[entrant]
    }

    /// The index in the plan and the shown name of each excluded submission, sorted by that name.
    pub fn excluded(&self) -> Vec<(usize, &str)> {
        let shown_names = self.shown_names().skip(self.places.len());
        let mut excluded: Vec<_> = shown_names.enumerate().collect();
        excluded.sort_by_key(|&(_, name)| name);
        excluded
    }
}

impl Label {
    fn plain(name: String) -> Self {
        Self { name, display_name: None, color: None }
    }

    fn of(entrant: &Entrant) -> Self {
        let is_distinct = |text: &&str| !text.trim().is_empty() && *text != entrant.name;
        Self {
            name: short(&entrant.name),
            display_name: entrant.display_name.as_deref().filter(is_distinct).map(short),
            color: entrant.color.clone().filter(|color| is_color(color)),
        }
    }
}

fn short(name: &str) -> String {
    excerpt(name.as_bytes(), NAME_LIMIT)
}
