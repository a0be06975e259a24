//! `dealer games`.

use anyhow::Result;

use crate::console;

pub fn execute() -> Result<()> {
    let mut text = String::new();
    for (index, game) in dealer_games::all().iter().enumerate() {
        let default = if index == 0 { " (the default)" } else { "" };
        text += &format!("{}{default}\n  {}\n", game.name(), game.summary());
        for rule in game.rules() {
            let flag = format!("--rule {}=…", rule.key);
            text += &format!("  {flag:<27}{} (default: {})\n", rule.help, rule.default);
        }
        for bot in game.builtins() {
            text += &format!("  builtin:{:<19}{}\n", bot.name, bot.summary);
        }
        text.push('\n');
    }
    Ok(console::print(&(text + "Choose one with --game NAME. --max-rounds N applies to all.\n"))?)
}
