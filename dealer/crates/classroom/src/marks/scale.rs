//! From an entrant's result to a mark.

use std::fmt;

use dealer_common::{
    Result, bad_input,
    text::{list, printable, suggestion},
};
use dealer_results::stats::Summary;

/// The result that marks are given by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Measure {
    #[default]
    Score,
    Rating,
    WinRate,
    Points,
}

impl Measure {
    pub const ALL: [Self; 4] = [Self::Score, Self::Rating, Self::WinRate, Self::Points];

    pub fn name(self) -> &'static str {
        match self {
            Self::Score => "score",
            Self::Rating => "rating",
            Self::WinRate => "win_rate",
            Self::Points => "points",
        }
    }

    /// Whether its values lie between 0 and 1.
    pub fn is_share(self) -> bool {
        matches!(self, Self::Score | Self::WinRate)
    }

    /// `None` if the entrant has not played, or the run has no such measure.
    pub fn of(self, summary: &Summary, entrant: usize) -> Option<f64> {
        let tally = Some(&summary.standings.tallies[entrant]).filter(|tally| tally.games > 0)?;
        match self {
            Self::Score => Some(tally.score()),
            Self::Rating => summary.ratings.as_ref().map(|all| all[entrant].value),
            Self::WinRate => Some(tally.win_rate()),
            Self::Points if has_only_unmeasured_forfeits(summary, entrant) => None,
            Self::Points => tally.points(),
        }
    }
}

/// Whether the entrant forfeited every game, and nobody played one out. Its points then say nothing:
/// in a game that counts costs, those of a forfeit may be the best there are.
pub fn has_only_unmeasured_forfeits(summary: &Summary, entrant: usize) -> bool {
    summary.standings.tallies[entrant].has_only_forfeits() && !summary.standings.has_whole_game()
}

/// Rounds to the two decimals that gradebooks keep.
pub fn round_mark(mark: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (mark * 100.0).round() / 100.0 + 0.0
}

/// The value of `--scale`, whose names have not been looked up yet.
#[derive(Clone, Debug)]
pub struct ScaleSpec(Vec<(Anchor, f64)>);

#[derive(Clone, Debug)]
enum Anchor {
    Value(f64),
    Entrant(String),
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e12)
}

pub fn number_or_percentage(text: &str) -> Option<f64> {
    number(text).or_else(|| Some(number(text.trim().strip_suffix('%')?)? / 100.0))
}

impl ScaleSpec {
    pub fn parse(text: &str, measure: Measure) -> Result<Self> {
        let point = |part: &str| {
            let pair =
                part.rsplit_once('=').and_then(|(at, mark)| Some((at.trim(), number(mark)?)));
            let (at, mark) = pair.filter(|(at, _)| !at.is_empty()).ok_or_else(|| {
                bad_input!(
                    "--scale: `{}` is not VALUE=MARK; write decimals with a point, as in 0.3=5,0.6=7.5",
                    printable(part.trim())
                )
            })?;
            match number_or_percentage(at) {
                Some(value) if measure.is_share() && !(0.0..=1.0).contains(&value) => {
                    Err(bad_input!(
                        "--scale: a {} is from 0 to 1, so none is {at}; write 0.3 or 30%, or choose another --by",
                        measure.name()
                    ))
                }
                Some(value) => Ok((Anchor::Value(value), mark)),
                None => Ok((Anchor::Entrant(at.to_owned()), mark)),
            }
        };
        text.split(',').map(point).collect::<Result<_>>().map(Self)
    }

    /// The entrants whose results it refers to.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|(anchor, _)| match anchor {
            Anchor::Entrant(name) => Some(name.as_str()),
            Anchor::Value(_) => None,
        })
    }

    pub fn top_mark(&self) -> f64 {
        self.0.iter().map(|(_, mark)| *mark).fold(f64::MIN, f64::max)
    }

    /// Fails if it names anyone but `entrants`.
    fn check_names(&self, entrants: &[&str]) -> Result<()> {
        match self.names().find(|name| !entrants.contains(name)) {
            None => Ok(()),
            Some(name) => {
                let advice = suggestion(name, entrants.iter().copied());
                Err(bad_input!("--scale: no entrant is called `{}`; {advice}", printable(name)))
            }
        }
    }

    /// `results` has each entrant's name and result.
    pub fn resolve(&self, results: &[(&str, Option<f64>)]) -> Result<Scale> {
        self.check_names(&results.iter().map(|(name, _)| *name).collect::<Vec<_>>())?;
        let point = |(anchor, mark): &(Anchor, f64)| match anchor {
            Anchor::Value(value) => Ok(Point { name: None, value: *value, mark: *mark }),
            Anchor::Entrant(name) => {
                let value = results.iter().find(|it| it.0 == name).and_then(|it| it.1);
                let value = value.ok_or_else(|| bad_input!("--scale: {name} has no result"))?;
                Ok(Point { name: Some(name.clone()), value, mark: *mark })
            }
        };
        let mut points: Vec<Point> = self.0.iter().map(point).collect::<Result<_>>()?;
        points.sort_by(|a, b| a.value.total_cmp(&b.value));
        for (lower, upper) in points.iter().zip(&points[1..]) {
            if lower.value == upper.value && lower.mark != upper.mark {
                return Err(bad_input!("--scale gives one value two marks: {lower}, but {upper}"));
            }
            // A named bot may do better or worse than the instructor expected.
            if lower.mark > upper.mark && (lower.name.is_some() || upper.name.is_some()) {
                return Err(bad_input!(
                    "--scale would give a better result a lower mark: {lower}, but {upper}"
                ));
            }
        }
        Ok(Scale(points))
    }
}

/// At least one point, in the order of their values.
pub struct Scale(Vec<Point>);

struct Point {
    name: Option<String>,
    value: f64,
    mark: f64,
}

impl Scale {
    /// The mark for a result.
    pub fn mark(&self, value: f64) -> f64 {
        let above = self.0.partition_point(|point| point.value <= value);
        let mark = match (&self.0[above.saturating_sub(1)], self.0.get(above)) {
            (lower, Some(upper)) if above > 0 => {
                let way = (value - lower.value) / (upper.value - lower.value);
                lower.mark + way * (upper.mark - lower.mark)
            }
            (nearest, _) => nearest.mark,
        };
        round_mark(mark)
    }

    /// The value of `--scale` that gives these marks, and names nobody.
    pub fn in_numbers(&self) -> String {
        Vec::from_iter(self.0.iter().map(|it| format!("{}={}", it.value, it.mark))).join(",")
    }

    pub fn lowest_mark(&self) -> f64 {
        round_mark(self.0.iter().map(|point| point.mark).fold(f64::MAX, f64::min))
    }

    /// Whether a better result can get a lower mark.
    pub fn falls(&self) -> bool {
        !self.0.is_sorted_by(|lower, upper| lower.mark <= upper.mark)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.name {
            Some(name) => write!(formatter, "{name}'s {:.3} gives {}", self.value, self.mark),
            None => write!(formatter, "{} gives {}", self.value, self.mark),
        }
    }
}

impl fmt::Display for Scale {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&list(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scale(text: &str) -> Result<Scale> {
        let results = [("naive", Some(0.25)), ("logic", Some(0.75)), ("idle", None)];
        ScaleSpec::parse(text, Measure::Score)?.resolve(&results)
    }

    #[test]
    fn marks_lie_on_straight_lines_and_stay_level_beyond() {
        for text in ["0.25=5,0.75=8,1=10", " 100% = 10, logic=8, naive=5"] {
            let marks =
                [0.0, 0.25, 0.3, 0.5, 0.75, 0.8333, 1.0].map(|it| scale(text).unwrap().mark(it));
            assert_eq!(marks, [5.0, 5.0, 5.3, 6.5, 8.0, 8.67, 10.0], "{text}");
        }
        assert_eq!([0.1, 0.9].map(|it| scale("0.5=3").unwrap().mark(it)), [3.0, 3.0]);
    }

    #[test]
    fn a_scale_that_would_give_wrong_marks_is_refused() {
        for (text, expected) in [
            ("0,3=5", "`0` is not VALUE=MARK"),
            ("0.3=nan", "is not VALUE=MARK"),
            ("", "is not VALUE=MARK"),
            ("30=5,60=10", "from 0 to 1"),
            ("naiv=5", "did you mean `naive`?"),
            ("idle=5", "idle has no result"),
            ("0.25=4,naive=5", "one value two marks"),
            ("logic=5,naive=8", "naive's 0.250 gives 8, but logic's 0.750 gives 5"),
        ] {
            let problem = scale(text).err().unwrap().to_string();
            assert!(problem.contains(expected), "{text}: {problem}");
        }
    }
}
