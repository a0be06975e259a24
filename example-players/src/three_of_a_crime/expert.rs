//! The expert. Every guess that fits is as likely to win as any other, so it picks the one whose
//! failure would help the next seat least.

use dealer_sdk::{
    Name,
    three_of_a_crime::{Bot, View, best_guess},
};

pub struct Expert;

impl Bot for Expert {
    fn guess(&mut self, view: &View) -> Vec<Name> {
        best_guess(view)
    }
}
