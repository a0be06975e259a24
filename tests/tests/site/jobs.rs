//! Each job of the site, in a real browser. They share one browser and one site, in this order.

use dealer_tests::{
    Run, Scratch,
    browser::Browser,
    eventually, require,
    site::{Client, Site, token_of},
};
use serde_json::json;

use super::{SLEUTH, faulty_bot, playing, start};

const MARKUP: &str = "<img src=x onerror=planted=1>";

struct Term {
    browser: Browser,
    site: Site,
    scratch: Scratch,
}

#[test]
fn a_term_goes_by_in_the_browser() {
    let scratch = Scratch::default();
    let Some((site, browser)) = start(&scratch, "").zip(Browser::start()) else { return };
    let mut term = Term { browser, site, scratch };
    let [ada, bo] = term.organiser_enrols_the_class();
    term.student_uploads(&ada);
    term.student_uploads_from_a_terminal(&bo);
    term.anyone_watches_the_standings_change();
    term.anyone_follows_a_bot_to_a_replay();
    term.student_reads_faults_and_coach_and_challenges(&ada);
    term.organiser_runs_the_ladder(&ada, &bo);
    playing::every_game_is_played(&mut term.browser, &term.scratch);
    playing::a_referees_game_is_watched_and_played(&mut term.browser, &term.scratch);
    term.browser.assert_no_script_failed();
}

impl Term {
    fn downloaded(&self, name: &str) -> String {
        let path = format!("downloads/{name}");
        eventually("it is downloaded", || self.scratch.path(&path).exists());
        self.scratch.read(&path)
    }

    fn organiser_enrols_the_class(&mut self) -> [Client; 2] {
        let Self { browser, site, scratch } = self;
        let downloads = json!({"behavior": "allow", "downloadPath": scratch.path("downloads")});
        browser.call("Browser.setDownloadBehavior", downloads);
        browser.visit(&site.host, "sign-in=cut-short");
        browser.wait_for("#alerts", "Ask the organiser for a new link");
        browser.sign_in(&site.organiser);
        scratch.write("wrong.csv", "name,id\nAda,7\nBo,7\n");
        scratch.write("class.csv", format!("\u{feff}Name;ID\r\nAda;1\r\n{MARKUP};2\r\nZoë;3\r\n"));
        for (file, words) in [("wrong.csv", "wrong.csv, line 3"), ("class.csv", "has 3 students")] {
            browser.choose_file(&scratch.path(file));
            browser.choose("button", "Load the roster");
            browser.wait_for(".outcome", words);
        }
        browser.choose("button", "Download everyone's links");
        let links = self.downloaded("links.csv");
        assert!(links.starts_with("\u{feff}name,id,email,team,link\r\nAda,1,,,http://"), "{links}");
        [1, 2].map(|row| self.site.client(&token_of(links.lines().nth(row).unwrap())))
    }

    fn student_uploads(&mut self, ada: &Client) {
        let Self { browser, scratch, .. } = self;
        browser.sign_in(ada);
        browser.wait_for("main", "You have uploaded nothing yet");
        scratch.write("bot.py", faulty_bot(MARKUP)).write("broken.py", "def f(:\n");
        for (file, status, result) in [
            (
                "bot.py",
                "Version 1 works, but it failed",
                "Build and check of version 1It was built",
            ),
            ("broken.py", "upload again. Version 1 plays on", "SyntaxError"),
        ] {
            browser.choose_file(&scratch.path(file));
            browser.choose("button", "Upload");
            browser.wait_for("main", status);
            browser.wait_for("main", result);
        }
        browser.try_at_phone_width("upload");
    }

    fn student_uploads_from_a_terminal(&mut self, bo: &Client) {
        let Self { browser, site, scratch } = self;
        browser.sign_in(bo);
        browser.wait_for(".copyable pre", "curl");
        let line = browser.text(".copyable pre");
        let key = line.split([' ', '"']).find(|word| word.len() == 64).unwrap();
        site.client(key).get("/api/uploads").has_status(401);
        scratch.write("project/bot.py", SLEUTH);
        let script = format!("python3 -m zipfile -c bot.zip project && {line}");
        require("curl", "apt-get install curl").expect("curl");
        let mut shell = scratch.program("sh");
        shell.args(["-c", &script]).env("no_proxy", "127.0.0.1");
        let run = Run::from(shell.output().unwrap()).exits(0);
        run.prints("Stored as version 1.\n").prints("  passed ").prints("\nVersion 1 works.\n");
        browser.wait_for("main", "Version 1 works");
        browser.choose("button", "sign out");
        browser.wait_for("#facts", "open your personal link");
    }

    fn anyone_watches_the_standings_change(&mut self) {
        let Self { browser, site, .. } = self;
        browser.wait_for(".notice", "paused");
        browser.evaluate("document.querySelector('a[href=\"#bot=logic\"]').focus()");
        site.organiser.post("/api/settings", "paused=false").ok();
        site.organiser.wait_for_games("Ada", 1, 30);
        site.organiser.post("/api/settings", "paused=true").ok();
        let games = || site.organiser.get("/api/standings").json()["games"].to_string();
        eventually("the page has caught up", || {
            std::thread::sleep(std::time::Duration::from_millis(200));
            browser.text(".hint").contains(&format!("{} games so far", games()))
        });
        assert_eq!(browser.texts("tbody th a").len(), 5);
        assert_eq!(browser.text(":focus"), "logic");
        browser.try_at_phone_width("standings");
    }

    fn anyone_follows_a_bot_to_a_replay(&mut self) {
        let browser = &mut self.browser;
        browser.choose("#pages a", "Head to head");
        browser.wait_for(".heat-map", "logic");
        browser.try_at_phone_width("head-to-head");
        browser.choose(".heat-map a", "Ada");
        browser.wait_for("[aria-label=Versions]", "Version 1");
        assert!(browser.holds("document.querySelector('.history polyline').points.length > 1"));
        assert!(!browser.text("main").contains("Version 2"), "a broken upload is private");
        browser.try_at_phone_width("bot");
        browser.choose("[aria-label=Opponents] td a", "");
        browser.choose("[aria-label=Games] tbody th a", "Game");
        browser.wait_for(".notes", "The notebook of Ada");
        browser.press("End");
        browser.wait_for(".counter", "The result");
        browser.try_at_phone_width("replay");
    }

    fn student_reads_faults_and_coach_and_challenges(&mut self, ada: &Client) {
        let browser = &mut self.browser;
        browser.sign_in(ada);
        browser.choose("button", "Version 1");
        browser.wait_for("[aria-label=Stderr]", MARKUP);
        browser.wait_for(".plain pre", &format!("ValueError: {MARKUP}"));
        browser.choose("button", "Ask the coach");
        browser.wait_for(".findings", "forfeit");

        let rated = || ada.get("/api/bot?name=Ada").json()["versions"][0]["games"].take();
        let before = rated();
        browser.set_field("opponent", "logic");
        browser.choose("button", "Challenge");
        browser.wait_for("[aria-label=Challenges]", "Challenge 3");
        assert_eq!(rated(), before);
        assert!(browser.holds("document.images.length == 0 && window.planted === undefined"));
        browser.try_at_phone_width("my-bot");
        browser.choose("a", "Challenge 3");
        browser.wait_for(".felt", "The cards are dealt");
    }

    fn organiser_runs_the_ladder(&mut self, ada: &Client, bo: &Client) {
        let (browser, nobody) = (&mut self.browser, self.site.client(""));
        browser.sign_in(&self.site.organiser);
        browser.wait_for("main", "No upload is waiting");
        browser.wait_for("main", "Trouble on the hostThere has been none");

        browser.set_field("size", "0.5");
        browser.choose("button", "Save the limits");
        browser.wait_for(".outcome", "The limits are saved");
        assert_eq!(ada.get("/api/uploads").json()["max_bytes"], 1 << 19);

        browser.choose("button", "Show aliases");
        browser.wait_for(".notice", "Everyone sees aliases");
        assert!(!nobody.get("/api/standings").body.contains("Ada"));

        browser.choose("button", "Remove random");
        browser.wait_for("[aria-label=Bots]", "removed");
        assert!(!nobody.get("/api/standings").body.contains("random"));

        browser.choose("button", "Revoke the links of <img");
        browser.wait_for(".outcome", "is signed out everywhere");
        bo.get("/api/uploads").has_status(401);
        browser.choose("button", "New link for <img");
        browser.wait_for(".copyable pre", "#sign-in=");
        self.site.client(&token_of(&browser.text(".copyable pre"))).get("/api/uploads").ok();

        browser.set_field("deadline", "2020-01-01T12:00");
        browser.choose("button", "Set the deadline");
        browser.wait_for(".outcome", "the standings are frozen");
        ada.upload("late.py", "").has_status(409).says("deadline");
        browser.set_field("deadline", "2999-01-01T12:00");
        browser.choose("button", "Set the deadline");
        browser.wait_for(".outcome", "2999");

        for is_paused in [false, true] {
            browser.choose("button", "Pause rated games");
            browser.wait_for(&format!("[aria-pressed={is_paused}]"), "Pause");
            assert_eq!(nobody.get("/api/standings").json()["paused"], is_paused);
        }

        browser.set_field("scale", "0=7,1=7");
        browser.choose("button", "Download the marks");
        browser.wait_for(".outcome", "marks.csv has a row");
        assert!(browser.holds("document.images.length == 0 && window.planted === undefined"));
        browser.try_at_phone_width("organiser");
        let marks = self.downloaded("marks.csv");
        assert!(marks.contains("\nAda,1,Ada,7,") && marks.contains("\nZoë,3,,,"), "{marks}");
    }
}
