//! Tests whether a total over many games is too large to be luck.

/// The sum of one figure for each game. The figures must average zero if the effect that is being
/// tested does not exist.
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

    /// Whether luck alone would give so large a total at most about one time in a hundred.
    pub fn is_likely(self) -> bool {
        self.exceeds(2.3)
    }

    /// Whether luck alone would give so large a total at most about one time in a thousand.
    pub fn is_clear(self) -> bool {
        self.exceeds(3.0)
    }

    fn exceeds(self, standard_errors: f64) -> bool {
        // The standard error has a minimum, so that accumulated rounding errors never count as
        // evidence.
        self.total > standard_errors * self.squares.sqrt().max(0.1)
    }
}
