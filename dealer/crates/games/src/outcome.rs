//! How a game ended.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outcome {
    /// The rank of each seat. 1 is best, and ties share a rank.
    pub ranks: Vec<u32>,
    pub winners: Vec<usize>,
    pub rounds: u32,
    /// The points of each seat, including those that have forfeited. It is empty in a game that has
    /// only ranks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<f64>,
}

impl Outcome {
    /// Higher points are better, and `None` is a forfeit, which ranks last. The seats of rank 1 win,
    /// unless all seats tie.
    pub fn by_points(points: &[Option<f64>], rounds: u32) -> Self {
        let rank = |own| 1 + points.iter().filter(|&other| other > own).count() as u32;
        let ranks: Vec<u32> = points.iter().map(rank).collect();
        let is_decided = ranks.iter().any(|&rank| rank > 1);
        let winners = (0..ranks.len()).filter(|&seat| is_decided && ranks[seat] == 1).collect();
        Self { ranks, winners, rounds, points: Vec::new() }
    }
}
