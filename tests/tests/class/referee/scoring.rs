//! The default settings give the right result in any game.

use dealer_games::seed::{Purpose, Seed};
use serde_json::json;

use super::{CALM, PICK, tournament, with_game, write_bot};

/// A move that is never legal, so that the bot forfeits.
const FORFEIT: &str = "'nonsense'";

#[test]
fn only_a_round_limit_that_somebody_chose_ends_a_scored_game() {
    let long = "for _ in range(1200): t.points[0] += t.ask(0, 'go', legal=[1])";
    let by_rules = format!("t.max_rounds = 30\n{long}");
    for (options, rules, given, points) in [
        ("seats=1", long, "", 1200.0),
        ("seats=1, max_rounds=50", long, "", 50.0),
        ("seats=1, max_rounds=50", &by_rules, "", 30.0),
        ("seats=1, max_rounds=50", &by_rules, "--max-rounds 70", 70.0),
    ] {
        let scratch = with_game(options, rules, &[]);
        let run = format!("1 builtin:random --game game.py {given} --out run --format json");
        assert_eq!(scratch.dealer(&run).exits(0).row("random")["points"], points);
        scratch.dealer("replay run 1").exits(0);
    }
    let endless = with_game("seats=1", "while True: t.ask(0, 'go', legal=[1])", &[]);
    let run = endless.dealer("1 builtin:random --game game.py --format json").exits(1);
    assert_eq!(run.says("not scored").says("--max-rounds").json()["games"], 0);
    let zero = with_game("seats=1, max_rounds=0", long, &[]);
    assert!(zero.dealer("1 builtin:random --game game.py").stderr.contains("must be from 1"));
}

#[test]
fn a_bot_that_forfeits_never_outranks_the_same_bot_playing_on() {
    for case in 0..8 {
        let mut rng = Seed::new("forfeits").rng(Purpose::Deal, case);
        let (seats, is_shared) = [(1, false), (2, true), (2, false), (3, true)][case as usize % 4];
        // Costs, the length of a game, whether moves are listed, and when the bot gives up.
        let sign = if case < 4 { -1 } else { 1 };
        let rounds = if case % 3 == 0 { 1100 / seats } else { 2 + rng.below(4) };
        let ask = ["ask(seat, 'go', legal=[1, 2, 3]", "ask_freely(seat, 'go', check=check"];
        let (ask, choice) = (ask[rng.below(2)], 1 + rng.below(3));
        let (round, luck) = (rng.below(rounds), 1 + rng.below(5));
        let rules = format!(
            "check = lambda move: None if move in (1, 2, 3) else 'no'
luck = t.rng.randint(1, 9)
for day in range({rounds}):
    for seat in range(t.seats):
        move = t.{ask}, day=day, luck=luck) or 0
        for who in range(t.seats) if {} else [seat]:
            t.points[who] += {sign} * move * luck",
            u8::from(is_shared)
        );
        let picky =
            format!("{FORFEIT} if m['day'] >= {round} and m['luck'] > {luck} else {choice}");
        let bots = [
            ("class/plays.py", &*choice.to_string()),
            ("class/picky.py", &picky),
            ("class/dead.py", FORFEIT),
            ("staff.py", "2"),
        ];
        let scratch = with_game(&format!("seats={seats}"), &rules, &bots);
        let run = tournament(&scratch, "--gauntlet --bot staff.py --games-per-bot 4").exits(0);
        for quitter in ["picky", "dead"] {
            let lead = |key: &str| {
                let [own, other] = [quitter, "plays"].map(|it| run.row(it)[key].as_f64().unwrap());
                own - other
            };
            let is_behind = lead("rank") >= 0.0 && lead("points") <= 0.0 && lead("score") <= 0.0;
            assert!(is_behind, "case {case}: {}", run.stdout);
        }
    }
}

#[test]
fn a_bot_that_never_moves_gets_the_lowest_mark_even_with_nobody_to_compare_with() {
    let costs = "t.points = [-(t.ask_freely(0, 'pay', check=lambda move: 'no') or 0)]";
    let scratch = with_game("seats=1", costs, &[("class/dead.py", FORFEIT)]);
    tournament(&scratch, "--gauntlet --bot builtin:random --games-per-bot 2").exits(0);
    scratch.dealer("grade run --by points --scale=-9=0,0=10").exits(0);
    assert!(scratch.read("run/marks.csv").contains(",dead,0,"));
}

#[test]
fn the_referee_hears_of_a_forfeit_and_a_partner_does_not_pay_for_it() {
    let rules = "total = sum(t.ask(seat, 'give', legal=[1, 2, 3]) for seat in range(2))
t.points = [-7 if t.forfeited else total] * 2";
    let bots = [("class/good.py", "3"), ("class/weak.py", "1"), ("class/dead.py", FORFEIT)];
    let run = tournament(&with_game("seats=2", rules, &bots), "--games-per-bot 4").exits(0);
    assert_eq!(["good", "weak", "dead"].map(|it| run.row(it)["points"].clone()), [4.0, 4.0, -7.0]);
}

#[test]
fn a_gauntlet_weighs_its_staff_equally_and_their_faults_are_no_wins() {
    let rules = PICK.replace("legal=", "luck=t.rng.random(), legal=");
    let flaky = format!("3 if m['luck'] < 0.6 else {FORFEIT}");
    for (hard, score) in [("3", json!(0.5)), (&flaky, json!(0.5)), (FORFEIT, json!(null))] {
        let bots = [("class/ada.py", "2"), ("easy.py", "1"), ("hard.py", hard)];
        let scratch = with_game("seats=2", &rules, &bots);
        let run = tournament(&scratch, "--gauntlet --bot easy.py --bot hard.py --games-per-bot 20");
        let row = run.exits(0).row("ada");
        assert_eq!(if row["games"] == 0 { &json!(null) } else { &row["score"] }, &score);
        assert_eq!(row["games"] == 20, hard == "3");
        if !score.is_null() {
            let measures = ["win_rate", "points"].map(|key| row[key].as_f64().unwrap());
            assert_eq!(measures, [0.5, 2.0]);
            assert!((row["rating"].as_f64().unwrap() - 1500.0).abs() < 1.0, "{row}");
        }
    }
}

#[test]
fn a_staff_bots_faults_do_not_move_the_mean_points() {
    let rules =
        "picks = [t.ask(seat, 'go', legal=[1, 2, 3], luck=t.rng.random()) for seat in (0, 1)]
t.points = [picks[0] - picks[1], picks[1] - picks[0]]";
    let flaky = format!("3 if m['luck'] < 0.5 else {FORFEIT}");
    for grid in ["", "--rule size=1 --rule size=2"] {
        let bots = [("class/ada.py", "2"), ("easy.py", "1"), ("hard.py", &flaky)];
        let scratch = with_game("seats=2, rules={'size': 1}", rules, &bots);
        let options = format!("--gauntlet --bot easy.py --bot hard.py --games-per-bot 20 {grid}");
        let row = tournament(&scratch, &options).exits(0).row("ada");
        assert!(![20, 40].map(|it| json!(it)).contains(&row["games"]), "{row}");
        assert_eq!(row["points"], 0.0);
    }
}

/// Each seat gets what it picks, and is told the rule `size` and a number of its own by chance.
const LUCKY_PICK: &str = "t.points = [
    t.ask(seat, 'go', legal=[1, 2, 3], luck=t.rng.random(), size=t.rules['size']) for seat in (0, 1)
]";
const WITH_SIZES: &str = "seats=2, rules={'size': 1}";

#[test]
fn a_students_own_forfeit_costs_the_same_however_often_the_staff_fails() {
    let careless = format!("{FORFEIT} if m['luck'] < 0.2 else 3");
    let flaky = format!("{FORFEIT} if m['luck'] < 0.7 else 1");
    let [sound, flaky, broken] = ["1", &flaky, FORFEIT].map(|staff| {
        let bots = [("class/ada.py", &*careless), ("easy.py", "1"), ("staff.py", staff)];
        let options = "--gauntlet --bot easy.py --bot staff.py --games-per-bot 60 --no-bench";
        tournament(&with_game(WITH_SIZES, LUCKY_PICK, &bots), options).exits(0).row("ada")
    });
    assert!(flaky["games"].as_u64() < sound["games"].as_u64() && sound["score"] != 1.0);
    for key in ["score", "win_rate", "points"] {
        let difference = sound[key].as_f64().unwrap() - flaky[key].as_f64().unwrap();
        assert!(difference.abs() < 1e-5, "{sound} {flaky}");
    }
    assert_eq!(broken["games"], 0);
}

#[test]
fn a_cell_in_which_the_staff_often_fails_keeps_its_weight() {
    let flaky = format!("{FORFEIT} if m['size'] == 2 and m['luck'] < 0.7 else 2");
    let bots = [("class/ada.py", "3 if m['size'] == 1 else 1"), ("staff.py", &flaky)];
    let scratch = with_game(WITH_SIZES, LUCKY_PICK, &bots);
    let options = "--gauntlet --bot staff.py --games-per-bot 20 --rule size=1 --rule size=2";
    let row = tournament(&scratch, &format!("{options} --no-bench")).exits(0).row("ada");
    assert!(row["games"].as_u64() < Some(35), "{row}");
    for (key, value) in [("score", 0.5), ("win_rate", 0.5), ("rating", 1500.0)] {
        assert_eq!(row[key], value, "{key}");
    }
    scratch.dealer("grade run --beats staff:0.5=3 --beats staff:0.51=4").exits(0);
    assert!(scratch.read("run/marks.csv").contains(",ada,3,"));
}

#[test]
fn a_cell_that_is_always_drawn_is_not_taken_for_a_cooperative_one() {
    let careless = format!("({FORFEIT} if m['luck'] < 0.3 else 2) if m['size'] == 1 else 1");
    let bots = [("class/ada.py", "m['size'] + 1"), ("class/bo.py", &careless)];
    let scratch = with_game(WITH_SIZES, LUCKY_PICK, &bots);
    let options = "--games-per-bot 20 --rule size=1 --rule size=2 --no-bench";
    let row = tournament(&scratch, options).exits(0).row("bo");
    let draws = 20.0 - row["faults"]["illegal"].as_f64().unwrap();
    assert_eq!(row["score"], draws / 2.0 / 40.0);
}

#[test]
fn a_late_entrant_does_not_move_the_mark_of_a_student_who_was_alone() {
    let rules = "t.points = [t.ask(0, 'go', legal=[1, 2, 3], luck=t.rng.random())]";
    let picky = format!("3 if m['luck'] < 0.5 else {FORFEIT}");
    let scratch = with_game("seats=1", rules, &[("class/ada.py", &picky), ("staff.py", "2")]);
    tournament(&scratch, "--gauntlet --bot staff.py --games-per-bot 12").exits(0);
    let mark = || {
        scratch.dealer("grade run --by points --scale 0=0,3=10").exits(0);
        scratch.read("run/marks.csv").lines().find(|it| it.contains("ada")).unwrap().to_owned()
    };
    let alone = mark();
    write_bot(&scratch, "class/bo.py", "3");
    scratch.dealer("resume run --add-late").exits(0);
    assert_eq!(mark(), alone);
}

/// What the autograder gives `student`, against a staff bot that picks 3 and one that picks 1.
#[cfg(target_os = "linux")]
fn autograde(rules: &str, bots: &str, student: &str, marking: &str) -> Result<f64, String> {
    let files = [("ada.py", student), ("best.py", "3"), ("poor.py", "1")];
    let scratch = with_game("seats=2", rules, &files);
    let settings = "game = 'game.py'\ngames_per_bot = 4\ntimeout = '30s'\nsandbox = false";
    scratch.write("cup.toml", format!("{settings}\nbots = [{bots}]"));
    let run = scratch.dealer(&format!("autograder cup.toml {marking} --grade ada.py --out it"));
    if !scratch.path("it").exists() {
        return Err(run.stderr);
    }
    let results: serde_json::Value = serde_json::from_str(&scratch.read("it")).unwrap();
    Ok(results["score"].as_f64().unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn the_autograder_tells_a_student_who_always_draws_from_a_cooperative_game() {
    for marking in ["--scale 0=0,0.5=10", "--beats best:0.5=10", "--by rating --scale 0=0,best=10"]
    {
        assert_eq!(autograde(PICK, "'best.py'", "3", marking), Ok(10.0), "{marking}");
    }
    let shared = "t.points = [sum(t.ask(seat, 'go', legal=[1, 2, 3]) for seat in (0, 1))] * 2";
    let refusal = autograde(shared, "'best.py'", "3", "").unwrap_err();
    assert!(refusal.contains("nobody beats anybody"), "{refusal}");
}

#[test]
#[cfg(target_os = "linux")]
fn an_autograders_scale_gives_a_student_who_plays_like_a_staff_bot_its_mark() {
    for (student, mark) in [(FORFEIT, 0.0), ("1", 4.0), ("2", 6.0), ("3", 8.0)] {
        let scale = "--scale 0=0,poor=4,best=8,0.8=10";
        assert_eq!(autograde(PICK, "'best.py', 'poor.py'", student, scale), Ok(mark));
    }
}

#[test]
fn one_staff_bot_fills_a_table_of_four() {
    let scratch = with_game("seats=4", PICK, &[("class/ada.py", "3")]);
    let run = tournament(&scratch, "--gauntlet --bot builtin:random --games-per-bot 12").exits(0);
    assert_eq!(run.row("ada")["games"], 12);
}

#[test]
fn a_cell_of_one_seat_does_not_score_zero() {
    for design in ["", "--gauntlet --bot staff.py"] {
        let bots = [("class/best.py", "3"), ("class/worst.py", "1"), ("staff.py", "2")];
        let scratch = with_game("seats=(1, 2)", PICK, &bots);
        let run = tournament(&scratch, &format!("{design} --seats 1,2 --games-per-bot 4")).exits(0);
        for key in ["score", "win_rate"] {
            assert_eq!(
                ["best", "worst"].map(|it| run.row(it)[key].clone()),
                [1.0, 0.0],
                "{design}"
            );
        }
    }
}

#[test]
fn long_games_do_not_outweigh_the_other_cells() {
    let rules = "for _ in range(t.rules['days']):
    t.points[0] += t.ask(0, 'go', legal=range(10), days=t.rules['days'])";
    let bots = [("class/sound.py", "8"), ("class/narrow.py", "9 if m['days'] > 9 else 1")];
    let scratch = with_game("seats=1, rules={'days': 1}", rules, &bots);
    let grid = "--seats 1 --rule days=1 --rule days=2 --rule days=100 --games-per-bot 2";
    let run = tournament(&scratch, grid).exits(0);
    assert!(run.row("sound")["points"].as_f64() > run.row("narrow")["points"].as_f64());
    assert_eq!(run.row("sound")["rank"], 1);
}

#[test]
fn copies_of_a_game_do_not_narrow_an_interval() {
    let bots = [("class/ada.py", "3"), ("staff.py", "2")];
    let [few, many] = [2, 200].map(|games| {
        let options = format!("--gauntlet --bot staff.py --games-per-bot {games}");
        tournament(&with_game("seats=2", PICK, &bots), &options).exits(0).row("ada")
    });
    assert_eq!((&many["games"], &many["distinct_games"]), (&json!(200), &json!(2)));
    assert_eq!(
        (&many["score_low"], &many["win_rate_low"]),
        (&few["score_low"], &few["win_rate_low"])
    );

    let scratch = with_game("seats=2", PICK, &bots);
    let compare = format!("compare class/ada.py staff.py --game game.py {CALM}");
    scratch.dealer(&compare).exits(0).prints("only 2 distinct games");
    let check = format!("check-referee game.py staff.py --games 20 {CALM}");
    scratch.dealer(&check).exits(0).prints("no chance").prints("20 games, 2 distinct");
    // A short game that comes up again by chance is evidence all the same.
    let random = "99 builtin:random staff.py --game game.py --format json";
    assert_eq!(scratch.dealer(&format!("{random} {CALM}")).exits(0).json()["distinct_games"], 99);
}

#[test]
fn copies_of_a_game_do_not_narrow_the_intervals_of_a_sweep() {
    let bots = [("mine.py", "int(sys.argv[1])"), ("staff.py", "2")];
    let scratch = with_game("seats=2", PICK, &bots);
    let tune = |against: &str, games: u32, more: &str| {
        let bots = format!("'mine.py {{}}' --values 2,3 --against {against}");
        scratch
            .dealer(&format!("tune {bots} --game game.py --games {games} {CALM} {more}"))
            .exits(0)
    };
    let [few, many] = [2, 200].map(|games| tune("staff.py", games, "--format json").json());
    assert_eq!(many["confirmation"]["distinct_games"], 2);
    for field in ["best", "runner_up", "difference_low", "difference_high"] {
        assert_eq!(many["confirmation"][field], few["confirmation"][field], "{field}");
    }
    assert_eq!(many["variants"][1]["score_low"], few["confirmation"]["best"]["score_low"]);
    tune("staff.py", 20, "").prints("only 2 distinct games").prints("Best: mine.py 3");
    let by_chance = tune("builtin:random", 40, "--format json").json();
    assert_eq!(by_chance["confirmation"].get("distinct_games"), None);
}

#[test]
fn an_entrant_that_is_excluded_afterwards_counts_for_nobody_until_that_is_taken_back() {
    let bots = [("class/cheat.py", "3"), ("class/ada.py", "2"), ("class/bo.py", "1")];
    let scratch = with_game("seats=2", PICK, &bots);
    let cup = "game = 'game.py'\nsubmissions = 'class'\ngames_per_bot = 4\nsandbox = false\n";
    let first = format!("tournament cup.toml {CALM} --out run --format json");
    let first = scratch.write("cup.toml", cup).dealer(&first).exits(0);
    assert_eq!(first.row("ada")["score"], 0.5);

    scratch.write("cup.toml", format!("{cup}[entrants.cheat]\nexclude = 'copied'"));
    let run = scratch.dealer("resume run --format json").exits(0);
    let ada = ["rank", "score", "games"].map(|key| run.row("ada")[key].as_f64().unwrap());
    assert_eq!((ada, &run.json()["excluded"][0]["name"]), ([1.0, 1.0, 2.0], &json!("cheat")));
    scratch.dealer("grade run --scale 0=0,1=10").exits(0);
    let marks = scratch.read("run/marks.csv");
    assert!(marks.contains(",ada,10,") && marks.contains(",cheat,,"), "{marks}");

    let again = scratch.write("cup.toml", cup).dealer("resume run --format json").exits(0);
    assert_eq!(again.json()["standings"], first.json()["standings"]);
}

#[test]
fn a_late_entrant_does_not_change_what_a_classmates_forfeit_is_worth() {
    let rules = "t.points = [t.ask(0, 'pick', legal=[1, 2, 3])]\nif t.forfeited: t.points = [3]";
    let bots = [("class/ada.py", "2"), ("class/dead.py", FORFEIT)];
    let scratch = with_game("seats=1", rules, &bots);
    let run = tournament(&scratch, "--gauntlet --bot builtin:random --games-per-bot 2").exits(0);
    assert_eq!(run.row("dead")["points"], 2.0);
    super::write_bot(&scratch, "class/late.py", "1");
    let run = scratch.dealer("resume run --add-late --format json").exits(0);
    assert_eq!(["dead", "late"].map(|it| run.row(it)["points"].clone()), [2.0, 1.0]);
}

#[test]
fn grading_warns_of_a_referee_that_has_been_fixed_since() {
    let scratch = with_game("seats=2", PICK, &[("class/ada.py", "3"), ("class/bo.py", "1")]);
    tournament(&scratch, "--games-per-bot 2").exits(0);
    let is_warned = || scratch.dealer("grade run").exits(0).stderr.contains("referee has changed");
    assert!(!is_warned());
    scratch.write("game.py", scratch.read("game.py") + "\nFIXED = True\n");
    assert!(is_warned());
}

#[test]
fn a_comparison_warns_where_the_mean_points_say_the_opposite() {
    let rules = "gambles = t.ask(0, 'go', legal=[0, 1])
t.points = [(100 if t.rng.random() < 0.3 else 0) if gambles else 1]";
    let scratch = with_game("seats=1", rules, &[("safe.py", "0"), ("bold.py", "1")]);
    let run = scratch.dealer(&format!("compare bold.py safe.py --game game.py {CALM}"));
    run.exits(0).prints("is weaker").says("more points on average");
}
