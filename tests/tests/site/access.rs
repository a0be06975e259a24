//! Who may use each route, and what each may learn.

use std::fs;

use dealer_tests::{Scratch, eventually, in_checkout, site::Client};

use super::{SEED, SLEUTH, faulty_bot, start};

const SECRET: &str = "words-that-only-ada-may-read";

/// Each route, a request to it about Ada's bot, and its status for nobody, for Bo and for the
/// organiser. They run in this order.
const REQUESTS: [(&str, &str, [u16; 3]); 40] = [
    ("GET /", "", [200, 200, 200]),
    ("GET /site.js", "", [200, 200, 200]),
    ("GET /site.css", "", [200, 200, 200]),
    ("GET /modules/{*name}", "", [200, 200, 200]),
    ("POST /sign-in", "", [401, 200, 200]),
    ("POST /sign-out", "", [200, 200, 200]),
    ("PUT /upload/{file}", "name=Ada", [401, 200, 403]),
    ("GET /api/me", "", [200, 200, 200]),
    ("GET /api/standings", "", [200, 200, 200]),
    ("GET /api/head-to-head", "", [200, 200, 200]),
    ("GET /api/bot", "name=Ada", [200, 200, 200]),
    ("GET /api/games", "by=Ada&faults=true", [200, 200, 200]),
    ("GET /api/game", "game=FAULTY", [200, 200, 200]),
    ("GET /api/uploads", "name=Ada", [401, 200, 403]),
    ("POST /api/go-back", "version=1", [401, 200, 403]),
    ("GET /api/versions", "name=Ada", [401, 403, 200]),
    ("GET /api/version", "name=Ada", [401, 403, 200]),
    ("GET /api/coach", "name=Ada", [401, 403, 200]),
    ("POST /api/challenges", "opponent=Ada&games=4", [401, 200, 403]),
    ("GET /api/challenges", "name=Ada", [401, 200, 403]),
    ("POST /api/table", "opponent=Ada", [401, 200, 200]),
    ("GET /api/table", "", [401, 200, 200]),
    ("POST /api/table/answer", "turn=none&text=1", [401, 200, 200]),
    ("POST /api/table/leave", "", [401, 200, 200]),
    ("GET /api/table/replay", "", [401, 404, 404]),
    ("GET /api/organiser", "", [401, 403, 200]),
    ("POST /api/settings", "uploads_per_hour=9", [401, 403, 200]),
    ("GET /api/final", "", [401, 403, 200]),
    ("POST /api/final/update", "", [401, 403, 409]),
    ("POST /api/final", "games_per_bot=3&gauntlet=true", [401, 403, 200]),
    ("POST /api/marks", "", [401, 403, 200]),
    ("GET /api/final/files/{file}", "", [401, 403, 200]),
    ("POST /api/remove", "name=Ada", [401, 403, 200]),
    ("POST /api/restore", "name=Ada", [401, 403, 200]),
    ("POST /api/roster", "", [401, 403, 200]),
    ("POST /api/roster/undo", "", [401, 403, 200]),
    ("POST /api/extend", "person=1&deadline=none", [401, 403, 200]),
    ("POST /api/links", "", [401, 403, 200]),
    ("POST /api/link", "person=1", [401, 403, 200]),
    ("POST /api/revoke", "person=1", [401, 403, 200]),
];

#[test]
fn every_route_is_tried_here_and_in_the_manual_and_the_promised_ones_exist() {
    let mut routes = dealer_web::all_routes();
    routes.sort();
    let mut tried = REQUESTS.map(|(route, ..)| route);
    tried.sort_unstable();
    assert_eq!(routes, tried);

    let manual = fs::read_to_string(in_checkout("docs/site.md")).unwrap();
    for route in tried {
        let path = route.split_once(' ').unwrap().1;
        assert!(manual.contains(&format!("{path}`")), "docs/site.md lacks {route}");
    }
    let promised = ["GET /", "GET /api/standings", "PUT /upload/{file}"];
    assert!(promised.iter().all(|route| tried.contains(route)));
}

#[test]
fn each_route_admits_only_whom_it_should_and_tells_no_secret() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let [ada, bo] = site.enrol(["Ada", "Bo"]);
    let nobody = site.client("");
    ada.upload(&format!("{SECRET}.py"), faulty_bot(SECRET)).says("Version 1 works");
    site.organiser.post("/api/settings", "paused=false").ok();
    ada.wait_for_games("Ada", 1, 30);
    site.organiser.post("/api/settings", "paused=true").ok();
    let own = ada.get("/api/version?name=Ada").json();
    assert!(own["stderr"].to_string().contains(SECRET), "{own}");
    assert!(own["faults"][0]["evidence"].to_string().contains(SECRET), "{own}");
    assert_standings_are_as_promised(&nobody);

    for (route, query, statuses) in REQUESTS {
        let query = query.replace("FAULTY", own["faults"][0]["game"].as_str().unwrap());
        let request = format!("{}?{query}", route.replace("upload/{file}", "upload/bot.py"));
        let request = request.replace("{*name}", "shared/dom.js").replace("{file}", "marks.csv");
        let body = match route {
            "PUT /upload/{file}" => SLEUTH,
            "POST /api/roster" => "name,id\nAda,s1\nBo,s2\nCy,s3\n",
            _ if route.starts_with("POST") => &query,
            _ => "",
        };
        for (client, status) in [&nobody, &bo, &site.organiser].into_iter().zip(statuses) {
            let response = client.send(&request, &[], body.as_bytes());
            assert_eq!(response.status, status, "{request}: {}", response.body);
            assert!(!response.body.contains(SEED), "{request}");
            let is_organiser = client.token == site.organiser.token;
            assert!(is_organiser || !response.body.contains(SECRET), "{request}");
        }
        if route == "POST /api/final" {
            eventually("it is played", || {
                site.organiser.get("/api/final").json()["finished"] == true
            });
        }
        if route == "POST /api/challenges" {
            eventually("it is played", || bo.get("/api/challenges").json()["running"] == false);
            assert!(!bo.get("/api/version?name=Bo").ok().body.contains(SECRET));
        }
    }
    ada.get("/api/uploads").has_status(401).says("revoked");
    assert_eq!(site.organiser.get("/api/versions?name=Ada").json().as_array().unwrap().len(), 1);

    site.organiser.post("/api/settings", "aliases=true").ok();
    assert_names_are_hidden(&bo, own["faults"][0]["game"].as_str().unwrap());

    let tokens = [&ada.token, &bo.token, &site.organiser.token].map(String::clone);
    drop(site);
    let kept =
        ["site.log", "term/ladder.sqlite", "term/ladder.sqlite-wal"].map(|it| scratch.read(it));
    assert!(kept[1..].concat().contains("upload_hash"), "the links are stored elsewhere");
    assert!(tokens.iter().all(|token| !kept.concat().contains(token)));
}

fn assert_standings_are_as_promised(client: &Client) {
    let standings = client.get("/api/standings").json();
    for field in ["frozen", "games"] {
        assert!(standings.get(field).is_some(), "programs may rely on {field}");
    }
    for field in ["rank", "name", "version", "games", "wins", "rating"] {
        assert!(standings["standings"][0].get(field).is_some(), "programs may rely on {field}");
    }
}

fn assert_names_are_hidden(bo: &Client, game_of_ada: &str) {
    let own = bo.get("/api/me").json()["bot"].as_str().unwrap().replace(' ', "+");
    let challenge = bo.get("/api/challenges").json()["games"][0]["number"].take();
    for path in [
        "standings".to_owned(),
        "head-to-head".to_owned(),
        "bot?name=logic".to_owned(),
        "games?by=logic".to_owned(),
        "challenges".to_owned(),
        format!("game?game={game_of_ada}"),
        format!("game?game={}", challenge.as_str().unwrap()),
        format!("bot?name={own}"),
    ] {
        let body = bo.get(&format!("/api/{path}")).ok().body;
        assert!(!body.contains("Ada") && !body.contains("\"Bo\""), "{path}: {body}");
    }
    // A real name must be refused just as an unknown one is.
    for path in ["bot?name=Ada", "games?by=logic&against=Ada", "version?name=Ada"] {
        bo.get(&format!("/api/{path}")).has_status(404).says("There is no such bot");
    }
}

#[test]
fn an_upload_reaches_neither_the_database_nor_the_site_nor_another_bot() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let [ada] = site.enrol(["Ada"]);
    let (term, port) = (scratch.path("term"), site.host.rsplit_once(':').unwrap().1);
    // It stops before `hello`, so its result quotes what it found.
    let prober = format!(
        "import os, socket, sys
def reaches(attempt):
    try:
        attempt()
        return True
    except OSError:
        return False
sys.exit(str([reaches(it) for it in (
    lambda: open(__file__),
    lambda: open({term:?} + '/ladder.sqlite'),
    lambda: os.listdir({term:?} + '/bots'),
    lambda: socket.create_connection(('127.0.0.1', {port})),
)]))"
    );
    ada.upload("bot.py", prober).says("[True, False, False, False]");
}
