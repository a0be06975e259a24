//! The situations through which `dealer check` takes a bot.

use serde_json::Value;

use crate::Rules;

/// As the type of a [`Situation`]'s message, this stands for every type.
pub const ANY_TYPE: &str = "";

pub trait Drills {
    /// The game's own messages, each followed by its rare forms.
    fn situations(&self) -> Vec<Situation> {
        Vec::new()
    }

    /// Whether the other seats are sent `player_exit` when one forfeits.
    fn announces_forfeits(&self) -> bool {
        !self.situations().is_empty()
    }

    /// Settings that break a bot which hard-codes the defaults.
    fn variant(&self) -> Option<Variant> {
        None
    }
}

pub struct Variant {
    pub name: &'static str,
    /// What a bot that fails should do.
    pub advice: &'static str,
    pub rules: Vec<Rules>,
}

/// A kind of message that a bot must cope with.
#[derive(Clone, Copy)]
pub struct Situation {
    pub name: &'static str,
    /// The `type` of the message.
    pub message: &'static str,
    pub sent_as: SentAs,
    /// What sets this form of the message apart, in words and as a test.
    pub form: Option<(&'static str, Test)>,
}

type Test = fn(&Value) -> bool;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SentAs {
    Notice,
    Request,
    /// A request that `auto_reveal` leaves to the dealer.
    AutoReveal,
}

impl Situation {
    pub fn new(name: &'static str, message: &'static str, sent_as: SentAs) -> Self {
        Self { name, message, sent_as, form: None }
    }

    #[must_use]
    pub fn with(self, words: &'static str, test: Test) -> Self {
        Self { form: Some((words, test)), ..self }
    }

    /// The three forms of a request to show one of `options`.
    pub fn reveals(message: &'static str) -> [Self; 3] {
        [
            Self::new("a card to show", message, SentAs::AutoReveal)
                .with("one option", |request| options(request) == 1),
            Self::new("a choice of cards", message, SentAs::Request)
                .with("several options", |request| options(request) > 1),
            Self::new("nothing to show", message, SentAs::AutoReveal)
                .with("no options", |request| options(request) == 0),
        ]
    }

    pub fn describes(&self, message: &Value) -> bool {
        (self.message == ANY_TYPE || message["type"] == self.message)
            && self.form.is_none_or(|(_, test)| test(message))
    }

    /// Describes the situation, as in "`question` with no options".
    pub fn words(&self) -> String {
        let form = self.form.map(|(words, _)| format!(" with {words}")).unwrap_or_default();
        match self.message {
            ANY_TYPE => format!("a message{form}"),
            kind => format!("`{kind}`{form}"),
        }
    }
}

fn options(request: &Value) -> usize {
    request["options"].as_array().map_or(0, Vec::len)
}
