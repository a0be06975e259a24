//! What the site calls each bot, and whose it is.
//!
//! While aliases are on, a student's bot is shown and found only by its alias.

use dealer_common::Result;
use dealer_results::ladder::{Bot, Ladder, VersionId};

use crate::{accounts::Visitor, refusal::Refusal};

pub struct Names<'a> {
    ladder: &'a Ladder,
    pub bots: Vec<Bot>,
    has_aliases: bool,
}

impl<'a> Names<'a> {
    pub fn of(ladder: &'a Ladder) -> Result<Self> {
        Ok(Self { ladder, bots: ladder.bots()?, has_aliases: ladder.settings()?.aliases })
    }

    pub fn shown<'b>(&self, bot: &'b Bot) -> &'b str {
        if self.has_aliases && !bot.is_staff { &bot.alias } else { &bot.name }
    }

    /// Takes a bot's real name. A bot that was added after this list was read gets a placeholder.
    pub fn shown_for(&self, name: &str) -> &str {
        self.bots.iter().find(|bot| bot.name == name).map_or("a new bot", |bot| self.shown(bot))
    }

    pub fn find(&self, shown: &str) -> Result<&Bot, Refusal> {
        let missing = || Refusal::not_found("There is no such bot. The standings list them all.");
        self.bots.iter().find(|bot| self.shown(bot) == shown).ok_or_else(missing)
    }

    /// Finds a bot that is playing, and its current version.
    pub fn find_playing(&self, shown: &str) -> Result<(&Bot, VersionId), Refusal> {
        let bot = self.find(shown)?;
        let idle = || Refusal::conflict("That bot does not play. Choose one from the standings.");
        Ok((bot, bot.playing.filter(|_| !bot.is_removed).ok_or_else(idle)?))
    }

    /// Finds the visitor's bot. Only a student who has uploaded has one.
    pub fn own(&self, visitor: &Visitor) -> Result<Option<&Bot>> {
        let Visitor::Student(student) = visitor else { return Ok(None) };
        let name = self.ladder.bot_of(student.id)?;
        Ok(self.bots.iter().find(|bot| Some(&bot.name) == name.as_ref()))
    }

    /// Finds a bot, but only if the visitor may read what is private to it.
    pub fn find_private(&self, visitor: &Visitor, shown: &str) -> Result<&Bot, Refusal> {
        let bot = self.find(shown)?;
        let is_own = self.own(visitor)?.is_some_and(|own| own.name == bot.name);
        if is_own || matches!(visitor, Visitor::Organiser) {
            return Ok(bot);
        }
        let why = "Only a bot's authors and the organiser may see that.";
        Err(Refusal::forbidden(why))
    }
}
