//! `report.html` in a real browser.

use dealer_tests::{Scratch, browser::Browser, eventually};
use serde_json::{Value, json};

const ATTACK: &str = "</script><img src=x onerror=console.error(1)>";

/// Plays a run into `out`, and writes its report.
fn reported(arguments: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.dealer(&format!("{arguments} --seed report --out out")).exits(0);
    scratch.dealer("report out").exits(0);
    scratch
}

fn open(browser: &mut Browser, scratch: &Scratch, route: &str) {
    browser.open(&scratch.path("out/report.html"), route);
}

fn strings(list: &Value) -> Vec<String> {
    serde_json::from_value(list.clone()).unwrap()
}

fn sent_to(scratch: &Scratch, seat: usize) -> Vec<Value> {
    let run = scratch.dealer(&format!("replay out 1 --seat {seat} --format json")).exits(0);
    run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_tournament_can_be_sorted_and_explored() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::default();
    let file = r#"game = "cluedo"
        bots = ["c=builtin:logic", "a=builtin:random", "b=builtin:naive"]
        seats = [2, 3]
        games_per_bot = 6
        rules = {cards_per_player = 2, hidden = 1}"#;
    scratch.write("cup.toml", file);
    let run = scratch.dealer("tournament cup.toml --no-sandbox --seed cup --out out --format json");
    let standings = run.exits(0).json()["standings"].as_array().unwrap().clone();
    let names: Vec<_> = standings.iter().map(|row| row["name"].as_str().unwrap()).collect();

    open(&mut browser, &scratch, "");
    assert_eq!(browser.texts("tbody .name a"), names);
    let rating: f64 = browser.texts("tbody .main")[0].parse().unwrap();
    assert!((rating - standings[0]["rating"].as_f64().unwrap()).abs() <= 0.5);
    assert_eq!(browser.texts(".interval").len(), 3);
    browser.click("th button", "Bot");
    assert_eq!(browser.texts("tbody .name a"), ["a", "b", "c"]);
    browser.click("th button", "Bot");
    assert_eq!(browser.texts("tbody .name a"), ["c", "b", "a"]);
    assert_eq!(browser.text("[aria-sort=descending]"), "Bot");

    browser.click("#pages a", "Head to head");
    browser.evaluate("document.querySelector('.heat-map').focus()");
    browser.press("ArrowRight");
    assert!(browser.text(".readout").starts_with(&format!("{} against {}", names[0], names[1])));
    browser.click("#pages a", "By settings");
    assert_eq!(browser.texts(".heat-map tbody th"), ["2 seats", "3 seats"]);
    browser.click(".name a", "a");
    assert!(browser.texts("h3").contains(&"Thinking time".to_owned()));
    browser.click("tbody a", "Game");
    assert_eq!(browser.text(".notes h3"), "The notebook of a");

    let phone = json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": false});
    browser.call("Emulation.setDeviceMetricsOverride", phone);
    for route in ["", "page=head-to-head", "page=settings", "page=games", "bot=a", "game=1"] {
        open(&mut browser, &scratch, route);
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
    for route in ["bot=nobody", "game=9999", "game=1&seat=7&round=9999", "game=1&step=x", "%"] {
        open(&mut browser, &scratch, route);
        assert_eq!(browser.texts("h2").len(), 1, "{route}");
    }
    browser.assert_quiet();
}

#[test]
fn each_game_can_be_stepped_through() {
    let Some(mut browser) = Browser::start() else { return };
    for game in ["deduction", "cluedo", "three-of-a-crime", "clue"] {
        let scratch =
            reported(&format!("2 builtin:logic builtin:naive builtin:naive --game {game}"));
        let truth = scratch.dealer("replay out 1 --format json").exits(0).json();
        let names = strings(&truth["seats"]);
        let line = |event: &Value| {
            let name = &names[event["seat"].as_u64().unwrap() as usize];
            format!("{name} {}", event["text"].as_str().unwrap())
        };
        let moves: Vec<_> = truth["events"].as_array().unwrap().iter().map(line).collect();

        open(&mut browser, &scratch, "game=1");
        assert_eq!(browser.texts(".solution .card"), strings(&truth["solution"]));
        let mut shown = Vec::new();
        browser.press("ArrowRight");
        while browser.text(".counter") != "The result" && shown.len() <= moves.len() {
            shown.extend(browser.texts(".narration p"));
            browser.press("ArrowRight");
        }
        assert_eq!(shown, moves, "{game}");
        let winner = &names[truth["winners"][0].as_u64().unwrap() as usize];
        assert!(browser.text(".verdict").starts_with(winner), "{game}");

        browser.press("Home");
        browser.press("v");
        let at_first = browser.texts(".notebook td");
        assert!(!at_first.is_empty() && browser.texts(".solution .card:not(.back)").is_empty());
        browser.press("End");
        assert_ne!(browser.texts(".notebook td"), at_first, "{game}");
        browser.evaluate(
            "const slider = document.querySelector('[type=range]');
             slider.value = 0;
             slider.dispatchEvent(new Event('input'))",
        );
        assert_eq!(browser.texts(".notebook td"), at_first, "{game}");
        browser.press(" ");
        eventually("it plays on", || browser.evaluate("slider.valueAsNumber > 1") == true);
        browser.click("button", "First");
        assert_eq!(browser.text(".counter"), "The deal");
    }
    browser.assert_quiet();
}

#[test]
fn a_seat_sees_what_it_was_told_and_no_more() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = reported("1 builtin:naive builtin:naive builtin:naive --max-rounds 9");
    for seat in 0..3 {
        let sent = sent_to(&scratch, seat);
        open(&mut browser, &scratch, &format!("game=1&seat={seat}"));
        assert_eq!(browser.texts(".felt .card:not(.back)"), strings(&sent[0]["hand"]));
        assert_eq!(browser.texts(".notebook td[aria-label=proven]").len(), 6);
        browser.press("End");
        let lines = browser.texts(".moves p");
        let shown = lines.iter().rev().filter_map(|line| Some(line.split_once(" shows ")?.1));
        let told = sent.iter().filter(|notice| notice["refuter"].is_u64());
        let told = told.map(|notice| notice["card"].as_str().unwrap_or("a card"));
        assert_eq!(shown.collect::<Vec<_>>(), told.collect::<Vec<_>>());
        assert_eq!(lines.iter().filter(|line| line.contains("has to guess")).count(), 1);
    }

    // A seat that has guessed hears nothing more until the end.
    let scratch =
        reported("1 builtin:logic builtin:naive builtin:naive --game cluedo --fixed-seats");
    let record = &scratch.read_lines("out/games.jsonl")[0];
    let winner = record["winners"][0].as_u64().unwrap() as usize;
    let left_at = sent_to(&scratch, winner).iter().filter_map(|m| m["round"].as_u64()).max();
    assert!(left_at < record["rounds"].as_u64());
    open(&mut browser, &scratch, &format!("game=1&seat={winner}&round=9999"));
    assert_eq!(browser.texts(".moves small")[0], format!("Round {}", left_at.unwrap()));

    // In this game a seat learns of the others' turns only with its own.
    let scratch = reported("1 builtin:random builtin:random --game three-of-a-crime");
    open(&mut browser, &scratch, "game=1&seat=1&round=1");
    assert_eq!(browser.text(".moves"), "");
    browser.press("ArrowRight");
    assert_eq!(browser.texts(".moves small"), ["Round 2", "Round 1"]);
    browser.assert_quiet();
}

#[test]
fn each_finding_of_the_coach_leads_to_its_moment() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = reported("600 builtin:random builtin:naive --game three-of-a-crime");
    open(&mut browser, &scratch, "page=games");
    assert!(browser.text(".hint").contains("a sample, "));
    open(&mut browser, &scratch, "bot=naive");
    let moments = browser.texts(".findings a");
    assert!(!moments.is_empty() && moments.len() == browser.texts(".findings li").len());
    for (moment, finding) in moments.into_iter().zip(browser.texts(".findings li")) {
        open(&mut browser, &scratch, "bot=naive");
        browser.click(".findings a", &moment);
        let remarks = browser.texts(".remarks .now b");
        assert!(remarks.iter().any(|remark| finding.ends_with(remark)), "{remarks:?}: {finding}");
        let [game, seat, round] =
            ["h2", ".seat.on-turn small", ".counter"].map(|it| browser.text(it));
        let game = game.strip_suffix(" 2 seats").unwrap();
        assert_eq!(format!("{game}, {seat}, {round}").to_lowercase(), moment);
        assert_eq!(browser.text(".notes h3"), "The notebook of naive");
    }
    browser.assert_quiet();
}

#[test]
fn what_a_bot_says_stays_text() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::default();
    let bot = format!(
        "import json, sys\n\
         for line in sys.stdin:\n    \
             print('{ATTACK}<!--<script>', file=sys.stderr, flush=True)\n    \
             keys = 'name', 'color', 'person', 'weapon', 'location', 'card'\n    \
             if id := json.loads(line).get('id'):\n        \
                 print(json.dumps(dict.fromkeys(keys, '{ATTACK}') | dict(id=id)))\n"
    );
    scratch.write("rogue.py", bot);
    scratch
        .dealer("2 rogue.py builtin:naive --timeout none --startup-timeout 2m --out out")
        .exits(0);
    // No file can have that name and the dealer refuses that colour, but a run folder can be edited.
    let rename = |file| scratch.read(file).replace("\"rogue\"", &json!(ATTACK).to_string());
    let mut plan: Value = serde_json::from_str(&rename("out/run.json")).unwrap();
    plan["entrants"][0]["color"] = format!("red;\">{ATTACK}").into();
    plan["entrants"][0]["display_name"] = format!("own {ATTACK}").into();
    plan["excluded"] = json!([{"name": ATTACK, "reason": ATTACK, "output": ATTACK}]);
    let log = format!("out/logs/{}.log", dealer_common::files::file_name(ATTACK));
    scratch.write("out/run.json", plan.to_string()).write(&log, scratch.read("out/logs/rogue.log"));
    scratch.write("out/games.jsonl", rename("out/games.jsonl"));
    scratch.dealer("report out --with-logs").exits(0);

    open(&mut browser, &scratch, "");
    assert_eq!(browser.text(".own-name"), format!("own {ATTACK}"));
    let visits =
        [(".name a", ATTACK), ("tbody a", "Game"), ("#pages a", "Head"), ("#pages a", "Games")];
    for (selector, words) in visits {
        assert!(browser.texts("img, main script").is_empty());
        browser.click(selector, words);
        browser.press("End");
        assert!(browser.text("main").contains(ATTACK), "after {words}");
        if words == ATTACK {
            assert!(browser.text(".panel > pre").contains(&format!("{ATTACK}<!--<script>")));
        }
    }
    assert!(browser.texts("img, main script").is_empty());
    browser.assert_quiet();

    // Should markup ever get in, the policy stops it, and these tests would hear of that.
    let planted = "<main><script>window.planted = true</script>";
    scratch.write("out/report.html", scratch.read("out/report.html").replace("<main>", planted));
    open(&mut browser, &scratch, "");
    assert_eq!(browser.evaluate("window.planted"), Value::Null);
    assert!(json!(browser.complaints()).to_string().contains("Content Security Policy"));
}

#[test]
fn a_run_with_no_finished_game_has_a_page() {
    let Some(mut browser) = Browser::start() else { return };
    let scratch = Scratch::default();
    scratch.write(
        "cup.toml",
        "bots = ['builtin:naive', 'builtin:logic']\nseats = 2\ngames_per_bot = 2",
    );
    scratch.dealer("tournament cup.toml --no-sandbox --out out").exits(0);
    scratch.write("out/games.jsonl", "").dealer("report out").exits(0);
    for route in ["", "bot=naive", "page=games"] {
        open(&mut browser, &scratch, route);
        let page = browser.text("header, main");
        assert!(page.contains("finished") && page.contains(" yet."), "{page}");
        assert!(["NaN", "null", "undefined"].iter().all(|word| !page.contains(word)), "{page}");
    }
    browser.assert_quiet();
}
