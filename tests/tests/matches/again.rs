//! Playing a game again: the command in a fault, and `resume --only`.

use dealer_tests::{Run, Scratch};

const CALM: &str = "--seed again --timeout none --startup-timeout 2m";

/// A bot that runs the statement `mistake` on each turn. The statement can use `finished`, which
/// lists the games that the process has played.
fn bot(mistake: &str) -> String {
    format!(
        "from dealer_sdk import *
finished = []
class Mine(DeductionBot):
    def game_end(self, view, end):
        finished.append(end.solution)
    def accuse(self, view):
        named = [view.rng.choice(cards) for cards in view.unseen]
        {mistake}
        return named
run(Mine())"
    )
}

fn again(scratch: &Scratch, first: &Run) -> Run {
    let command = first.stderr.lines().find_map(|line| line.strip_prefix("  again:  "));
    let command = command.unwrap_or_else(|| panic!("no fault: {}", first.stderr));
    let command = command.strip_prefix("dealer ").or(command.split_once("/dealer ").map(|it| it.1));
    scratch.dealer(command.unwrap()).exits(0)
}

/// The first line of the first fault.
fn fault(run: &Run) -> &str {
    run.stderr.lines().find(|line| line.starts_with("fault: ")).expect(&run.stderr)
}

#[test]
fn a_fault_that_needs_earlier_games_comes_back_and_is_explained() {
    // The name of the card shows exactly which games the process has played.
    let mistake =
        "if len(finished) == 3: named[0] = ''.join(card[0] for it in finished for card in it)";
    for command in [
        "12 bot.py builtin:naive -j1",
        "12 bot.py builtin:naive -j3",
        "compare bot.py builtin:naive --max-games 20 -j2",
        "tournament cup.toml --no-sandbox --seats 2 --games-per-bot 12 -j2 --out cup",
    ] {
        let scratch = Scratch::default();
        scratch.write("bot.py", bot(mistake));
        scratch.write("cup.toml", "bots = ['bot.py', 'builtin:naive', 'builtin:random']");
        let first = scratch.dealer(&format!("{command} {CALM}")).exits(0).says("earlier games");
        let second = again(&scratch, &first).says("bot carries state between games");
        assert_eq!(fault(&second), fault(&first), "{command}");
        assert_eq!(fault(&again(&scratch, &second)), fault(&first), "{command}");
    }
}

#[test]
fn a_fault_that_needs_no_earlier_game_is_not_blamed_on_state() {
    let scratch = Scratch::default();
    scratch.write("bot.py", bot("if view.rng.random() < 0.02: named[0] = 'Nobody'"));
    let first = scratch.dealer(&format!("40 bot.py builtin:naive -j1 {CALM}")).says("--after");
    let second = again(&scratch, &first);
    assert_eq!(fault(&second), fault(&first));
    assert!(!second.stderr.contains("carries state"), "{}", second.stderr);

    scratch.write("bot.py", bot(""));
    again(&scratch, &first).says("did not forfeit game").says("Unless it has been fixed");
    let wrong =
        |after| scratch.dealer(&format!("9 bot.py {CALM} --only 3 --after {after}")).exits(2);
    wrong("bto=1").says("did you mean `bot`?");
    wrong("bot=1-10").says("there is no game 10");
    wrong("1-2").says("NAME=GAMES");
}

#[test]
fn an_appeal_says_whether_the_game_ended_as_recorded() {
    let scratch = Scratch::default();
    scratch.write("bot.py", bot("if __import__('os').path.exists('moody'): named[0] = 'Nobody'"));
    scratch.dealer(&format!("2 bot.py builtin:random {CALM} -j1 --out run")).exits(0);
    let journal = scratch.read("run/games.jsonl");
    let appeal = || scratch.dealer("resume run --only 2").exits(0);
    appeal().says("Game 2 ended as its record did, by the same moves");
    scratch.write("moody", "");
    appeal().says("game 2 did not end as its record did").says("bot rank 2 (illegal)");
    assert_eq!(scratch.read("run/games.jsonl"), journal);

    scratch.write("run/games.jsonl", journal.replace(r#""rounds":"#, r#""rounds":1"#));
    appeal().says("no record to compare with").says("`rounds` contradicts its moves");
    scratch.write("run/games.jsonl", "");
    appeal().says("game 2 has not been played");
}
