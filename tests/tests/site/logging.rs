//! What the site writes to stderr.

use std::{
    io::{BufRead, BufReader, Write},
    net::TcpStream,
};

use dealer_tests::{Scratch, eventually, has_sandbox, site::Site};

use super::{STAFF, make_ladder};

fn start_with_log(scratch: &Scratch, filter: Option<&str>, options: &str) -> Site {
    let mut command = scratch.command(&format!("serve term --port 0 {options}"));
    command.env_remove("RUST_LOG").envs(filter.map(|filter| ("RUST_LOG", filter)));
    Site::start_with(scratch, command)
}

#[test]
fn requests_are_logged_only_when_asked_for_and_without_secrets() {
    let scratch = Scratch::default();
    make_ladder(&scratch, "term", &format!("{STAFF} --no-sandbox"));
    start_with_log(&scratch, None, "").organiser.get("/api/standings").ok();
    assert!(!scratch.read("site.log").contains("/api/standings"));

    let site = start_with_log(&scratch, Some("trace"), "");
    let organiser = &site.organiser;
    organiser.get("/api/bot?name=secret-query").has_status(404);
    organiser.get("/api/bot?name=a&version=secret-number").has_status(400).says("version");
    organiser.get("/secret-path").has_status(404);
    organiser.upload("secret-file.py", "").has_status(403);
    organiser.post("/sign-in", "").ok();
    let log = scratch.read("site.log");
    let is_bot =
        |line: &str| line.contains("method=GET route=/api/bot") && line.contains("status=404");
    assert!(log.lines().any(is_bot) && log.contains("route=/upload/{file}"), "{log}");
    assert!(!log.contains("secret-") && !log.contains(&organiser.token), "{log}");
}

#[test]
fn following_an_upload_ends_when_its_client_leaves() {
    if !has_sandbox() {
        return;
    }
    let scratch = Scratch::default();
    make_ladder(&scratch, "term", STAFF);
    let site = start_with_log(&scratch, Some("dealer_web=debug"), "--jobs 1");
    let [ada] = site.enrol(["Ada"]);
    // This bot never answers `hello`, so its check is still running when the client leaves.
    let bot = "import sys\nsys.stdin.read()\n";
    let head = format!("Host: {}\r\nAuthorization: Bearer {}", site.host, ada.token);
    let mut stream = TcpStream::connect(&site.host).unwrap();
    let length = bot.len();
    write!(stream, "PUT /upload/a.py HTTP/1.1\r\n{head}\r\nContent-Length: {length}\r\n\r\n{bot}")
        .unwrap();
    assert!(BufReader::new(stream).lines().any(|line| line.unwrap().contains("being built")));
    eventually("the site has noticed", || scratch.read("site.log").contains("the client left"));
    assert_eq!(ada.get("/api/uploads").json()["state"], "building");
}
