//! Matches the names that a person typed to cards and players, even if they are abbreviated.

use dealer_common::text::{excerpt, list, nearest, series};

use super::typing::words;

/// Words that people put before or between cards. One is skipped only if it is no card's name.
const FILLERS: [&str; 20] = [
    "and",
    "in",
    "with",
    "the",
    "mr",
    "mrs",
    "ms",
    "miss",
    "col",
    "colonel",
    "prof",
    "professor",
    "rev",
    "reverend",
    "dr",
    "doctor",
    "lead",
    "monkey",
    "madame",
    "sergeant",
];
/// What other editions call the cards of the default deck.
const OTHER_EDITIONS: [(&str, &str); 8] = [
    ("Scarlett", "Scarlet"),
    ("Dagger", "Knife"),
    ("Spanner", "Wrench"),
    ("Piping", "Pipe"),
    ("Gun", "Revolver"),
    ("Pistol", "Revolver"),
    ("Billiards", "Billiard Room"),
    ("Billiards Room", "Billiard Room"),
];

/// The names of the cards, or of the players. Each is identified by its index in the list.
#[derive(Clone)]
pub struct Names {
    noun: &'static str,
    pub names: Vec<String>,
    spellings: Vec<Spelling>,
    /// The most words that one name can be typed as.
    longest: usize,
}

#[derive(Clone)]
struct Spelling {
    place: usize,
    words: Vec<String>,
    joined: String,
    /// Whether this is an alternative name, which matches only when it is typed in full.
    is_alias: bool,
}

/// A name as it was typed, and all that it may stand for.
pub struct Mention {
    pub typed: String,
    pub candidates: Vec<usize>,
}

impl Names {
    pub fn new(noun: &'static str, names: Vec<String>) -> Self {
        let mut all = Self { noun, names: Vec::new(), spellings: Vec::new(), longest: 2 };
        names.into_iter().for_each(|name| all.push(name));
        all
    }

    pub fn of_cards(noun: &'static str, names: Vec<String>) -> Self {
        let mut cards = Self::new(noun, names);
        for (alias, name) in OTHER_EDITIONS {
            if let Some(place) = cards.names.iter().position(|own| own == name) {
                cards.add_alias(alias, place);
            }
        }
        cards
    }

    pub fn push(&mut self, name: String) {
        self.spell(&name, self.names.len(), false);
        self.names.push(name);
    }

    /// Adds an alternative name, unless `alias` is already a name.
    pub fn add_alias(&mut self, alias: &str, place: usize) {
        if self.exactly(&words(alias)).is_empty() {
            self.spell(alias, place, true);
        }
    }

    /// Like [`Self::add_alias`], but if `alias` is also the start of another name, typing it is
    /// reported as ambiguous.
    pub fn add_short_alias(&mut self, alias: &str, place: usize) {
        if self.exactly(&words(alias)).is_empty() {
            let mut places = self.candidates(&words(alias));
            places.retain(|&other| other != place);
            places.into_iter().chain([place]).for_each(|place| self.spell(alias, place, true));
        }
    }

    fn spell(&mut self, text: &str, place: usize, is_alias: bool) {
        let words = words(text);
        self.longest = self.longest.max(words.len() + 1);
        self.spellings.push(Spelling { place, joined: words.concat(), words, is_alias });
    }

    /// Finds two names that differ only in letter case, accents or punctuation.
    pub fn find_lookalikes(&self) -> Option<[&str; 2]> {
        self.spellings.iter().find_map(|one| match self.exactly(&one.words)[..] {
            [first, second, ..] => Some([&*self.names[first], &*self.names[second]]),
            _ => None,
        })
    }

    fn places(&self, fits: impl Fn(&Spelling) -> bool) -> Vec<usize> {
        self.spellings.iter().filter(|one| fits(one)).map(|one| one.place).collect()
    }

    pub fn exactly(&self, typed: &[String]) -> Vec<usize> {
        self.places(|one| one.words == typed)
    }

    /// Returns the names that `typed` could mean. Full matches are preferred, then names that start
    /// with it, then names with a later word that does.
    pub fn candidates(&self, typed: &[String]) -> Vec<usize> {
        if typed.is_empty() {
            return Vec::new();
        }
        let joined = typed.concat();
        let starts = |words: &[String]| {
            words.len() >= typed.len() && words.iter().zip(typed).all(|(a, b)| a.starts_with(b))
        };
        // Join words only if they do not each name something already: "ball room" is one card, but
        // "pi pe" and "1 2" are two.
        let may_join =
            typed.len() == 1 || typed.chunks(1).any(|word| self.candidates(word).len() != 1);
        let tests: [&dyn Fn(&Spelling) -> bool; 4] = [
            &|one| one.words == typed,
            &|one| may_join && one.joined == joined,
            &|one| {
                !one.is_alias && (starts(&one.words) || may_join && one.joined.starts_with(&joined))
            },
            &|one| !one.is_alias && (1..one.words.len()).any(|skip| starts(&one.words[skip..])),
        ];
        tests.iter().map(|fits| self.places(fits)).find(|all| !all.is_empty()).unwrap_or_default()
    }

    pub fn mention(&self, typed: &[String]) -> Mention {
        Mention { typed: typed.join(" "), candidates: self.candidates(typed) }
    }

    /// Splits a list into names, which may be separated by commas or only by spaces.
    pub fn mentions(&self, text: &str) -> Result<Vec<Mention>, String> {
        let mut all = Vec::new();
        for part in text.split(',').map(words) {
            let mut rest = &part[..];
            while let Some(first) = rest.first() {
                let spans = (1..=rest.len().min(self.longest)).rev();
                let mut found = spans.map(|length| (length, self.mention(&rest[..length])));
                let found = found.find(|(_, mention)| !mention.candidates.is_empty());
                let is_filler = FILLERS.contains(&first.as_str());
                let length = match found {
                    Some((1, mention)) if is_filler && self.is_title(rest, &mention) => 1,
                    Some((length, mention)) => {
                        all.push(mention);
                        length
                    }
                    None if is_filler && part.len() > 1 => 1,
                    None => return Err(self.unknown(&part, first)),
                };
                rest = &rest[length..];
                if all.len() > self.names.len() {
                    return Err(format!("this names more {}s than there are", self.noun));
                }
            }
        }
        Ok(all)
    }

    /// Whether the first word of `typed` is a title, as in "Rev Green", rather than an abbreviation
    /// of `mention`.
    fn is_title(&self, typed: &[String], mention: &Mention) -> bool {
        let is_whole_name = self.exactly(&typed[..1]) == mention.candidates;
        let is_before_green = typed.get(1).is_some_and(|next| next == "green");
        typed.len() > 1 && !is_whole_name && (typed[0] != "rev" || is_before_green)
    }

    /// Resolves a mention to one name, or explains that it is unknown or ambiguous.
    pub fn resolve(&self, Mention { typed, candidates }: &Mention) -> Result<usize, String> {
        match candidates[..] {
            [place] => Ok(place),
            [] => Err(self.unknown(&[], typed)),
            _ => Err(format!(
                "`{}` could be {}; type more of it",
                excerpt(typed.as_bytes(), 40),
                self.listed(candidates, "or")
            )),
        }
    }

    pub fn one(&self, typed: &[String]) -> Result<usize, String> {
        if typed == ["me"] && self.exactly(typed).is_empty() {
            return Err("say who `me` is, on a line such as `me: Ann`".to_owned());
        }
        self.resolve(&self.mention(typed))
    }

    /// The cards of a list, none of which may be named twice.
    pub fn several(&self, text: &str) -> Result<Vec<usize>, String> {
        let mut all = Vec::new();
        for mention in self.mentions(text)? {
            let place = self.resolve(&mention)?;
            if all.contains(&place) {
                return Err(format!("{} is named twice", self.names[place]));
            }
            all.push(place);
        }
        Ok(all)
    }

    /// Explains that `word` is not a name. `context` has the words around it, which help in
    /// suggesting one.
    fn unknown(&self, context: &[String], word: &str) -> String {
        let names = || self.names.iter().map(String::as_str);
        let advice = match nearest(word, names()).or_else(|| nearest(&context.join(" "), names())) {
            Some(likely) if context.len() < 3 || nearest(word, [likely]).is_some() => {
                format!("did you mean {likely}?")
            }
            _ if self.noun == "card" => format!(
                "choose from {}, or list your edition's cards on lines `people:`, `weapons:` and `rooms:`",
                list(names())
            ),
            _ => format!("choose from {}", list(names())),
        };
        format!("there is no {} `{}`; {advice}", self.noun, excerpt(word.as_bytes(), 40))
    }

    /// Lists names as in "A, B or C", where `last` is the word before the last name.
    pub fn listed(&self, places: &[usize], last: &str) -> String {
        series(places.iter().map(|&place| self.names[place].clone()).collect(), last)
    }
}
