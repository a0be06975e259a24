//! Whether a total over games is more than luck.

/// A sum of one figure for each game. Each would average zero if there were nothing to find.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub total: f64,
    squares: f64,
}

impl Evidence {
    pub fn of(figures: impl IntoIterator<Item = f64>) -> Self {
        figures.into_iter().fold(Self::default(), |Self { total, squares }, figure| Self {
            total: total + figure,
            squares: squares + figure * figure,
        })
    }

    /// Luck gives this much about one time in a hundred.
    pub fn is_likely(self) -> bool {
        self.exceeds(2.3)
    }

    /// Luck gives this much about one time in a thousand.
    pub fn is_clear(self) -> bool {
        self.exceeds(3.0)
    }

    fn exceeds(self, standard_errors: f64) -> bool {
        // The floor keeps rounding errors, which may all have one sign, from counting.
        self.total > standard_errors * self.squares.sqrt().max(0.1)
    }
}
