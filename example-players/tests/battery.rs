//! Runs the battery of invariants over every built-in game, with the built-in bots as players.

use dealer_games::{Rules, SharedGame, battery};
use dealer_sdk::Session;

fn bots_of(game: &SharedGame) -> impl Fn(&str) -> Session + use<> {
    let bots = dealer_example_players::builtins(game.name());
    move |name| (bots.iter().find(|bot| bot.name == name).unwrap().start)()
}

#[test]
fn every_game_keeps_the_invariants_at_every_number_of_seats() {
    for game in dealer_games::all() {
        assert!(bots_of(&game)("naive").takes_values(), "the bots of {} take values", game.name());
        let sizes = battery::check(&*game, &bots_of(&game));
        assert!(sizes >= 18, "{} takes too few sizes of table", game.name());
    }
}

#[test]
fn strict_clue_lists_only_the_moves_that_its_rules_allow() {
    let game = dealer_games::find("clue").unwrap();
    let rules = Rules::from([("strict".to_owned(), true.into())]);
    battery::check_matches(&*game, &bots_of(&game), &rules);
}

#[test]
fn a_playthrough_of_each_game_reads_as_it_should() {
    for game in dealer_games::all() {
        let playthrough = battery::playthrough(&*game, &bots_of(&game));
        insta::assert_snapshot!(game.name(), playthrough);
    }
}
