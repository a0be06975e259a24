//! What `dealer check` tries in Deduction.

use serde_json::json;

use super::Deduction;
use crate::{
    Rules,
    drills::{
        Drills,
        SentAs::{Notice, Request},
        Situation, Variant,
    },
};

impl Drills for Deduction {
    fn situations(&self) -> Vec<Situation> {
        let mut all = vec![Situation::new("its turn", "make_accusation", Request)];
        all.extend(Situation::reveals("check_accusation"));
        all.extend([
            Situation::new("shown a card", "refuted", Notice)
                .with("a card", |notice| !notice["card"].is_null()),
            Situation::new("an empty-handed answer", "refuted", Notice)
                .with("a null card", |notice| notice["card"].is_null()),
            Situation::new("another's turn", "other_accusation", Notice)
                .with("a refuter", |notice| !notice["refuter"].is_null()),
            Situation::new("another's turn, unrefuted", "other_accusation", Notice)
                .with("a null refuter", |notice| notice["refuter"].is_null()),
            Situation::new("forced guess", "forced_guess", Request),
        ]);
        all
    }

    fn variant(&self) -> Option<Variant> {
        let deck = json!({
            "person": ["Zoë", "Dr. O'Neil", "李老师", "Ann", "Anna", "Søren", "The Night Porter"],
            "weapon": ["Crème Brûlée Torch", "3-Hole Punch", "Rope", "Ψ Ray", "USB Stick"],
            "location": [
                "Café", "Room 101", "Attic", "Boiler Room", "Quad", "Roof", "Señor's Study", "Gym",
                "Lab A", "Lab B", "Car Park",
            ],
        });
        Some(Variant {
            name: "a custom deck",
            advice: "take the cards from `deck` in game_start, and read and write UTF-8",
            rules: vec![Rules::from([("deck".to_owned(), deck)])],
        })
    }
}
