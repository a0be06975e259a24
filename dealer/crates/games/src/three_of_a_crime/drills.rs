//! What `dealer check` tries in Three of a Crime.

use serde_json::Value;

use super::ThreeOfACrime;
use crate::{
    Rules,
    drills::{Drills, SentAs::Request, Situation, Variant},
};

impl Drills for ThreeOfACrime {
    fn situations(&self) -> Vec<Situation> {
        vec![
            Situation::new("the first guess", "make_guess", Request)
                .with("no previous guesses", is_first),
            Situation::new("a later guess", "make_guess", Request)
                .with("previous guesses", |request| !is_first(request)),
        ]
    }

    fn variant(&self) -> Option<Variant> {
        let suspects = "Zoë,Dr. O'Neil,李老师,Ann,Anna,Søren,The Night Porter,X,Mr. 47";
        Some(Variant {
            name: "a custom deck",
            advice: "take `base_suspects` and `match_length` from the message, and read and write \
                     UTF-8",
            rules: vec![Rules::from([
                ("suspects".to_owned(), suspects.into()),
                ("match_length".to_owned(), 4.into()),
            ])],
        })
    }
}

fn is_first(request: &Value) -> bool {
    request["previous_guesses"][0].is_null()
}
