//! The coach: what it blames, what it must not, and which games it looks at.

use dealer_tests::{Scratch, binary, misfit};
use serde_json::Value;

/// Names the first cards that it does not hold, for ever, and shows the card that it has shown least.
const STUCK: &str = r#"
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    kind, reply = message["type"], {"id": message.get("id")}
    if kind == "game_start":
        start, shown = message, []
    elif kind in ("make_accusation", "forced_guess"):
        for category, cards in start["deck"].items():
            reply[category] = next(card for card in cards if card not in start["hand"])
    elif kind == "check_accusation" and message["options"]:
        reply["card"] = min(message["options"], key=shown.count)
        shown.append(reply["card"])
    if "id" in message:
        print(json.dumps(reply))
"#;

fn played(arguments: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("stuck.py", STUCK).dealer(&format!("{arguments} --seed s --out run -q")).exits(0);
    scratch
}

fn review(scratch: &Scratch, name: &str) -> Value {
    scratch.dealer(&format!("review run {name} --format json")).exits(0).json()
}

fn findings(review: &Value) -> impl Iterator<Item = &Value> {
    review["findings"].as_array().unwrap().iter()
}

fn keys(review: &Value) -> Vec<&str> {
    findings(review).map(|finding| finding["key"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_logical(review: &Value) {
    assert!(review["reviewed"].as_u64() > Some(0));
    assert_eq!(findings(review).find(|finding| finding["logic"] != false), None);
}

#[test]
fn weak_play_is_blamed_and_sound_play_is_not() {
    for (settings, of_random, of_naive) in [
        ("--game deduction", "forgotten_card", "ruled_out_card"),
        ("--game deduction --max-rounds 6", "impossible_guess", "ruled_out_card"),
        ("--game clue", "forgotten_card", "ruled_out_card"),
        ("--game cluedo --rule cards_per_player=3", "known_card_listed", "useless_question"),
        ("--game cluedo --max-rounds 5", "impossible_guess", ""),
        ("--game three-of-a-crime", "repeated_guess", "misfit_guess"),
    ] {
        let bots = "builtin:random builtin:naive builtin:logic builtin:expert";
        let scratch = played(&format!("60 {bots} {settings}"));
        for (name, key) in [("random", of_random), ("naive", of_naive)] {
            let review = review(&scratch, name);
            assert!(key.is_empty() || keys(&review).contains(&key), "{settings}: {review}");
        }
        assert_logical(&review(&scratch, "logic"));
        let expert = scratch.dealer("review run expert").exits(0);
        expert.prints(match settings {
            "--game cluedo --max-rounds 5" => {
                "You won 3, where an even share is 15, but no one habit explains it"
            }
            _ => "Reviewed all of your 60 games, and found nothing to blame.",
        });
    }
}

/// The keys of the findings on `bot`, once it has played `rivals`. `planted` is that example.
fn keys_against(games: u32, bot: &str, rivals: &str) -> Vec<String> {
    let table = format!("{games} 'x={bot}' {rivals} --timeout none");
    let review = review(&played(&table.replace("planted", binary("planted"))), "x");
    keys(&review).into_iter().map(str::to_owned).collect()
}

#[test]
fn the_first_finding_names_a_planted_weakness_in_cluedo() {
    for (weakness, rivals, key) in [
        ("open_hand", "builtin:expert", "telling_questions"),
        ("lowest_first", "'planted show_reader'", "telling_shows"),
        ("timid", "planted planted --rule hidden=1 --rule cards_per_player=2", "missed_gamble"),
        ("rash", "planted", "rash_guess"),
        ("one_card", "planted", "weak_questions"),
        ("sound", "builtin:logic builtin:logic --rule cards_per_player=2", "unread_choices"),
    ] {
        let found =
            keys_against(120, &format!("planted {weakness}"), &format!("{rivals} --game cluedo"));
        assert_eq!(found.first().map(String::as_str), Some(key), "{weakness}: {found:?}");
    }
    assert_eq!(keys_against(120, "planted sound", "planted --game cluedo"), [""; 0]);
}

#[test]
fn a_bot_that_names_the_likeliest_solution_is_not_told_to() {
    let gambler = "from dealer_sdk import *
class Gambler(DeductionBot):
    wants_notebook = True
    def accuse(self, view):
        return view.likeliest()[0]
run(Gambler())";
    let scratch = Scratch::default();
    let table =
        "300 x.py builtin:logic builtin:logic builtin:logic --timeout none --seed s --out run -q";
    scratch.write("x.py", gambler).dealer(table).exits(0);
    let review = review(&scratch, "x");
    assert!(review["reviewed"] == 300 && !keys(&review).contains(&"missed_gamble"), "{review}");
}

#[test]
fn the_first_finding_names_a_planted_weakness_in_deduction() {
    for (weakness, key) in [("always_bluffs", "missed_gamble"), ("forgetful", "forgotten_card")] {
        let found = keys_against(100, &format!("planted {weakness}"), "builtin:expert");
        assert_eq!(found.first().map(String::as_str), Some(key), "{weakness}: {found:?}");
    }
}

#[test]
fn a_sound_bot_that_loses_to_a_reader_is_told_why_and_what_it_costs() {
    for game in ["cluedo", "deduction", "clue"] {
        let scratch = played(&format!("100 builtin:logic builtin:expert --game {game}"));
        let review = review(&scratch, "logic");
        let leak = findings(&review).take(2).find(|it| it["key"] == "telling_questions").unwrap();
        // Against its equal it would win 50.
        assert!((30.0..=50.0).contains(&leak["cost"].as_f64().unwrap()), "{leak}");
        assert!(leak["sentence"].as_str().unwrap().contains("you never name a card of your own"));
        scratch.dealer(&format!("replay run {} --seat {}", leak["game"], leak["seat"])).exits(0);
    }
}

#[test]
fn a_bot_that_loses_by_forfeit_is_not_told_that_all_is_well() {
    let scratch = played(&format!("10 x={} builtin:naive", misfit("unknown_card")));
    assert_eq!(keys(&review(&scratch, "x"))[0], "forfeit");
}

#[test]
fn a_bluff_is_no_error_of_logic() {
    let bluffer = shell_words::quote(binary("bluffer"));
    assert_logical(&review(
        &played(&format!("80 {bluffer} builtin:logic builtin:naive")),
        "bluffer",
    ));
}

#[test]
fn the_example_shows_what_the_sentence_says() {
    let scratch = played("30 stuck.py ./stuck.py --max-rounds 8");
    let review = review(&scratch, "stuck");
    assert_eq!(keys(&review)[..2], ["forgotten_card", "impossible_guess"]);
    let example = |key: &str| findings(&review).find(|finding| finding["key"] == key).unwrap();
    let shown_up_to = |finding: &Value| {
        let (game, seat) = (&finding["game"], &finding["seat"]);
        let sent = scratch.dealer(&format!("replay run {game} --seat {seat} --format json")).stdout;
        let sent = sent.lines().map(|line| line.parse::<Value>().unwrap());
        let earlier = |message: &Value| message["round"].as_u64() <= finding["round"].as_u64();
        sent.filter(|message| message["card"].is_string() && earlier(message)).collect::<Vec<_>>()
    };

    let forgotten = example("forgotten_card");
    let first = shown_up_to(forgotten).into_iter().find(|sent| sent["type"] == "refuted").unwrap();
    let (card, seat, round) = (first["card"].as_str().unwrap(), &first["refuter"], &first["round"]);
    let detail = format!("You named {card}, which seat {seat} had shown you in round {round}.");
    assert_eq!(forgotten["detail"], detail);

    let needless = example("needless_show");
    let mut own = shown_up_to(needless);
    own.retain(|sent| sent["type"] == "other_accusation");
    let [before, now] = [0, 1].map(|place| own[place]["card"].as_str().unwrap());
    let detail = needless["detail"].as_str().unwrap();
    assert!(
        detail.contains(&format!("showed {now},")) && detail.contains(&format!("seen {before}"))
    );
    assert_eq!(needless["logic"], false);
}

#[test]
fn the_round_of_the_proof_is_the_first_turn_on_which_solve_has_one() {
    let scratch = played("40 builtin:naive builtin:naive builtin:naive");
    let review = review(&scratch, "naive");
    let missed = findings(&review).find(|finding| finding["key"] == "missed_proof").unwrap();
    let (game, seat, round) = (&missed["game"], &missed["seat"], missed["round"].as_u64().unwrap());
    let sent = scratch.dealer(&format!("replay run {game} --seat {seat} --format json")).stdout;
    let is_proven_in = |round: u64| {
        let turn = format!(r#""round":{round}}}"#);
        scratch.write("seat", &sent[..sent.find(&turn).unwrap() + turn.len()]);
        scratch.dealer("solve seat").exits(0).stdout.contains("Proven solution")
    };
    assert!(is_proven_in(round) && !is_proven_in(round - 3));

    let proofs = review["proofs"].as_array().unwrap();
    let lost: Vec<&Value> = proofs.iter().filter(|proof| proof["won"] == false).collect();
    let provable = lost.iter().filter(|proof| !proof["provable_round"].is_null()).count();
    let first = &review["findings"][0]["game"];
    let counts = format!("of the games that you lost ({provable} of {})", lost.len());
    scratch
        .dealer("review run naive")
        .prints(&counts)
        .prints(&format!("replay run {first} --seat"));
    let wins = scratch.dealer("report run --format json").row("naive")["wins"].as_u64().unwrap();
    assert_eq!(lost.len() as u64, 40 - wins);
}

#[test]
fn a_sample_is_the_same_whatever_the_order_of_its_journal() {
    let scratch = played("100 builtin:naive builtin:random --game three-of-a-crime");
    let first = review(&scratch, "naive --sample 30");
    assert_eq!(first["scope"], "Reviewed a sample of 30 of your 100 games.");
    let journal = scratch.read("run/games.jsonl");
    scratch.write("run/games.jsonl", journal.split_inclusive('\n').rev().collect::<String>());
    assert_eq!(review(&scratch, "naive --sample 30"), first);
    scratch.dealer("review run naive --all").prints("Reviewed all of your 100 games.");
}

#[test]
fn a_record_that_cannot_be_replayed_is_skipped() {
    let scratch = played("10 builtin:naive builtin:logic");
    let journal = scratch.read("run/games.jsonl").replacen(r#""moves":""#, r#""moves":"99;"#, 1);
    let run = scratch.write("run/games.jsonl", journal).dealer("review run naive").exits(0);
    run.says("its moves do not fit").prints("Reviewed all of your 9 games");
}

#[test]
fn feedback_has_the_review_and_names_no_rival() {
    let scratch = Scratch::default();
    scratch.write("class/ann.py", STUCK);
    scratch.write("class/rival.py", include_str!("../../../example-players/python/sleuth.py"));
    let settings = "--seats 2 --games-per-bot 10 --no-sandbox --bot builtin:logic";
    scratch.dealer(&format!("tournament class --out run {settings}")).exits(0);
    let feedback = scratch.read("run/feedback/ann.txt");
    assert!(feedback.contains("a card that you had been shown") && feedback.contains("See game"));
    assert!(!feedback.contains("rival"));
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let scratch = played("1 builtin:naive builtin:logic");
    scratch.dealer("review run niave").exits(2).says("did you mean `naive`?");
    scratch.dealer("review run builtin:naive").exits(0).prints("Review of naive");
}
