//! The settings of a scripted rival, written as in `decoy=0.5,watch=0..1`.

use dealer_sdk::Rng;

use crate::Result;

/// A value from 0 to 1 for each trait.
#[derive(Clone)]
pub struct Style(pub Vec<f64>);

impl Style {
    /// A trait that is left out is 0, and one with a range is drawn from it.
    pub fn parse(traits: &[&str], text: &str, rng: &Rng) -> Result<Self> {
        let mut values = vec![0.0; traits.len()];
        for setting in text.trim().split(',') {
            let read = || {
                let (name, value) = setting.split_once('=')?;
                let (low, high) = value.split_once("..").unwrap_or((value, value));
                let number = |text: &str| text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
                let (low, high): (f64, f64) = (number(low)?, number(high)?);
                Some((
                    traits.iter().position(|&it| it == name)?,
                    low + (high - low) * rng.fraction(),
                ))
            };
            let (index, value) = read().ok_or_else(|| {
                let traits = traits.join(", ");
                format!("`{setting}` is neither a player nor TRAIT=0..1; the traits are {traits}")
            })?;
            values[index] = value;
        }
        Ok(Self(values))
    }

    pub fn write(&self, traits: &[&str]) -> String {
        let settings = traits.iter().zip(&self.0).map(|(name, value)| format!("{name}={value:.2}"));
        settings.collect::<Vec<_>>().join(",")
    }

    pub fn values<const N: usize>(&self) -> [f64; N] {
        std::array::from_fn(|index| self.0[index])
    }
}
