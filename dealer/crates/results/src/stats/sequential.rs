//! Decides, as games come in, which of two bots is stronger.
//!
//! The test bets against each hypothesis about the mean difference in score. If the hypothesis is
//! true, wealth is a non-negative martingale, and by Ville's inequality it ever reaches 40 with a
//! chance of at most 1 in 40, however often one looks. This is testing by betting, as in
//! Waudby-Smith and Ramdas, "Estimating means of bounded random variables by betting".

use std::collections::BTreeMap;

use serde::Serialize;

const CONVINCING_WEALTH: f64 = 40.0;
/// The wealth is split evenly between this many stakes, each half the size of the one before.
const STAKES: i32 = 9;
const RESOLUTION: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Stronger,
    Weaker,
    Equal,
    Undecided,
}

/// A test on differences between -1 and 1.
#[derive(Clone)]
pub struct SequentialTest {
    pub margin: f64,
    /// How often each difference came, in units of 1 / `RESOLUTION`.
    counts: BTreeMap<i64, u64>,
    samples: u64,
    next_look: u64,
    verdict: Verdict,
}

impl SequentialTest {
    pub fn new(margin: f64) -> Self {
        Self {
            margin,
            counts: BTreeMap::new(),
            samples: 0,
            next_look: 0,
            verdict: Verdict::Undecided,
        }
    }

    pub fn add(&mut self, difference: f64) -> Verdict {
        *self.counts.entry((difference * RESOLUTION).round() as i64).or_default() += 1;
        self.samples += 1;
        if self.samples >= self.next_look {
            // Test only when the sample has grown by 0.5%. That saves work, and adds few games.
            self.next_look = self.samples + self.samples / 200;
            self.verdict = if self.is_above(0.0, 1.0) {
                Verdict::Stronger
            } else if self.is_above(0.0, -1.0) {
                Verdict::Weaker
            } else if self.is_above(-self.margin, 1.0) && self.is_above(-self.margin, -1.0) {
                Verdict::Equal
            } else {
                Verdict::Undecided
            };
        }
        self.verdict
    }

    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Whether the mean, times `sign`, has been shown to be above `bound`.
    fn is_above(&self, bound: f64, sign: f64) -> bool {
        let wealth = |stake: f64| {
            let gain = |(&units, &times): (&i64, &u64)| {
                times as f64 * (stake * (sign * units as f64 / RESOLUTION - bound)).ln_1p()
            };
            self.counts.iter().map(gain).sum::<f64>().exp()
        };
        // No stake may lose everything, even on a difference of -1.
        let largest = 0.9 / (1.0 + bound.max(0.0));
        (0..STAKES).map(|step| wealth(largest * 0.5f64.powi(step))).sum::<f64>()
            >= CONVINCING_WEALTH * f64::from(STAKES)
    }

    pub fn mean(&self) -> f64 {
        let sum: f64 = self.counts.iter().map(|(&units, &times)| units as f64 * times as f64).sum();
        sum / RESOLUTION / self.samples.max(1) as f64
    }

    /// The means that are not refuted: a 95% interval that holds whenever the test stops.
    pub fn interval(&self) -> (f64, f64) {
        let lowest = |sign: f64| {
            let (mut refuted, mut open) = (-1.0, 1.0);
            for _ in 0..40 {
                let middle = f64::midpoint(refuted, open);
                *(if self.is_above(middle, sign) { &mut refuted } else { &mut open }) = middle;
            }
            refuted
        };
        (lowest(1.0), -lowest(-1.0))
    }
}
