//! What every game's view offers.

/// Accessors for a view that has the fields `start`, `round` and `rng`.
macro_rules! common_view_methods {
    () => {
        /// Your seat, from 0.
        pub fn seat(&self) -> usize {
            self.start.seat
        }

        /// How many seats there are.
        pub fn players(&self) -> usize {
            self.start.players
        }

        /// The latest round that you have heard of, from 1.
        pub fn round(&self) -> u32 {
            self.round
        }

        /// The last round that may be played.
        pub fn max_rounds(&self) -> u32 {
            self.start.max_rounds
        }

        /// The time allowed for each reply, if it is limited.
        pub fn timeout(&self) -> Option<std::time::Duration> {
            self.start.timeout_ms.map(|limit| std::time::Duration::from_millis(limit.into()))
        }

        /// A random generator that gives the same choices whenever the run is repeated.
        pub fn rng(&self) -> &$crate::Rng {
            &self.rng
        }
    };
}
