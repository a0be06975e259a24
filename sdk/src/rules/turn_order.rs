//! Whose turn it is, who has left and how they rank: the part of the rules that all games share.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Playing,
    /// Named the solution in this round. An earlier round ranks higher.
    Right(u32),
    Wrong,
    /// Made a wrong accusation in Clue, which ranks below a wrong guess.
    Out,
    Forfeit,
}

#[derive(Clone, Debug)]
pub struct TurnOrder {
    seats: Vec<Standing>,
    next: usize,
    round: u32,
    max_rounds: u32,
}

impl TurnOrder {
    pub fn new(seats: usize, max_rounds: u32) -> Self {
        Self { seats: vec![Standing::Playing; seats], next: 0, round: 0, max_rounds }
    }

    pub fn round(&self) -> u32 {
        self.round
    }

    pub fn seats(&self) -> usize {
        self.seats.len()
    }

    /// Goes on from the middle of `round`, which is the turn of `seat`.
    pub(crate) fn resume(&mut self, round: u32, seat: usize) {
        (self.round, self.next) = (round, self.after(seat));
    }

    pub fn after(&self, seat: usize) -> usize {
        (seat + 1) % self.seats.len()
    }

    pub fn is_playing(&self, seat: usize) -> bool {
        self.seats.get(seat) == Some(&Standing::Playing)
    }

    pub fn playing(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.seats.len()).filter(|&seat| self.is_playing(seat))
    }

    /// Starts the next round and says whose it is, unless rounds or seats have run out.
    pub fn next_round(&mut self) -> Option<usize> {
        if self.round >= self.max_rounds {
            return None;
        }
        let seat =
            (self.next..self.seats.len()).chain(0..self.next).find(|&s| self.is_playing(s))?;
        self.next = self.after(seat);
        self.round += 1;
        Some(seat)
    }

    /// The seat leaves with a guess made on its own turn.
    pub fn guessed(&mut self, seat: usize, right: bool) {
        self.seats[seat] = if right { Standing::Right(self.round) } else { Standing::Wrong };
    }

    /// The seat leaves with a forced guess. Correct forced guesses tie, behind all other correct
    /// guesses.
    pub fn was_forced(&mut self, seat: usize, right: bool) {
        self.seats[seat] = if right { Standing::Right(u32::MAX) } else { Standing::Wrong };
    }

    pub fn accused_wrongly(&mut self, seat: usize) {
        self.seats[seat] = Standing::Out;
    }

    pub fn forfeit(&mut self, seat: usize) {
        self.seats[seat] = Standing::Forfeit;
    }

    /// Returns `None` if one of `seats` does not exist.
    pub(crate) fn forfeit_all(&mut self, seats: &[usize]) -> Option<()> {
        seats.iter().try_for_each(|&seat| (seat < self.seats()).then(|| self.forfeit(seat)))
    }

    /// The seats that have not forfeited. They are sent `game_end`.
    pub fn finishers(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.seats.len()).filter(|&seat| self.seats[seat] != Standing::Forfeit)
    }

    /// The rank of each seat, and the seats that have won.
    pub fn ranks_and_winners(&self) -> (Vec<u32>, Vec<usize>) {
        let order = |standing: &Standing| match standing {
            Standing::Right(when) => (0, *when),
            Standing::Playing | Standing::Wrong => (1, 0),
            Standing::Out => (2, 0),
            Standing::Forfeit => (3, 0),
        };
        let rank = |own| 1 + self.seats.iter().filter(|s| order(s) < order(own)).count() as u32;
        let ranks: Vec<u32> = self.seats.iter().map(rank).collect();
        let won =
            |&seat: &usize| ranks[seat] == 1 && matches!(self.seats[seat], Standing::Right(_));
        let winners: Vec<usize> = (0..ranks.len()).filter(won).collect();
        (ranks, winners)
    }

    pub(crate) fn scores(&self) -> Vec<f64> {
        let (ranks, winners) = self.ranks_and_winners();
        let score = |seat| score(&ranks, &winners, seat, self.seats[seat] == Standing::Forfeit);
        (0..ranks.len()).map(score).collect()
    }
}

/// The share of opponents ranked below `seat`, a tie counting half. A forfeit scores 0, and a seat
/// that plays alone scores 1 if it wins.
pub fn score(ranks: &[u32], winners: &[usize], seat: usize, has_forfeited: bool) -> f64 {
    if has_forfeited {
        return 0.0;
    }
    if ranks.len() == 1 {
        return if winners.is_empty() { 0.0 } else { 1.0 };
    }
    let own = ranks[seat];
    let halves: usize = ranks.iter().map(|&r| usize::from(r >= own) + usize::from(r > own)).sum();
    (halves - 1) as f64 / (2 * (ranks.len() - 1)) as f64
}
