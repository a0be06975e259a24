//! The games that one process has played, so that a fault that depends on them can be reproduced.

use std::{collections::VecDeque, fmt, str::FromStr};

/// This limits both the memory used and the length of a command that lists the history.
const MAX_RANGES: usize = 1000;

/// Game numbers in the order played, written as `1-6,9`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    /// Each range has its first and last game number.
    ranges: VecDeque<(u32, u32)>,
}

impl History {
    /// Adds a game. When there are too many ranges, the oldest is dropped and the next is extended
    /// backwards by as many games, so that the number of games stays about the same.
    pub fn push(&mut self, number: u32) {
        match self.ranges.back_mut() {
            Some((_, last)) if *last + 1 == number => *last = number,
            _ => self.ranges.push_back((number, number)),
        }
        if self.ranges.len() > MAX_RANGES
            && let Some((first, last)) = self.ranges.pop_front()
        {
            self.ranges[0].0 = self.ranges[0].0.saturating_sub(last - first + 1).max(1);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty()
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.ranges.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn highest(&self) -> Option<u32> {
        self.ranges.iter().map(|range| range.1).max()
    }
}

impl fmt::Display for History {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (place, (first, last)) in self.ranges.iter().enumerate() {
            write!(formatter, "{}{first}", if place == 0 { "" } else { "," })?;
            if last > first {
                write!(formatter, "-{last}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for History {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (1..=last).contains(&first).then_some((first, last))
        };
        let ranges: Option<_> = text.split(',').map(range).collect();
        ranges.map(|ranges| Self { ranges }).ok_or("write the games as in 1-6,9")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_history_is_read_as_written_and_keeps_its_length() {
        let mut history = History::default();
        [1, 2, 3, 9, 5, 6].into_iter().for_each(|number| history.push(number));
        assert_eq!(history.to_string(), "1-3,9,5-6");
        assert_eq!("1-3,9,5-6".parse(), Ok(history));
        for wrong in ["", "0", "3-1", "1-", "a", "1,,2"] {
            assert!(wrong.parse::<History>().is_err(), "{wrong}");
        }

        let mut long = History::default();
        (1..=5000).for_each(|game| long.push(2 * game));
        assert_eq!((long.ranges.len(), long.numbers().count()), (MAX_RANGES, 5000));
    }
}
