//! A site that is killed or stopped, or whose disk is full.

use std::{sync::mpsc, thread, time::Duration};

use dealer_tests::{Scratch, binary, eventually, site::Site};
use rustix::process::{Pid, Signal, kill_process};

use super::start;

const STUDENTS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];

#[test]
fn kill_9_loses_no_acknowledged_upload_and_no_game_that_was_shown() {
    let scratch = Scratch::default();
    let Some(mut site) = start(&scratch, "") else { return };
    let students = site.enrol(STUDENTS);
    site.organiser.post("/api/settings", "paused=false&uploads_per_hour=1000").ok();
    let (mut acknowledged, mut games) = (Vec::new(), 0);
    for round in 0..12 {
        eventually("the queue is empty", || {
            site.organiser.get("/api/organiser").json()["queue"].as_array().unwrap().is_empty()
        });
        let shown = site.organiser.get("/api/standings").json()["games"].as_u64().unwrap();
        assert!(shown >= games, "{shown} of {games} games are left");
        games = shown;

        let clients = students.each_ref().map(|student| site.client(&student.token));
        let (sender, receipts) = mpsc::channel();
        let uploader = thread::spawn(move || {
            for (name, client) in STUDENTS.into_iter().zip(clients) {
                // This file is not a bot, so its check ends quickly. Its name shows later that it was kept.
                let file = format!("{round}.txt");
                let request = format!("PUT /upload/{file}?follow=false");
                let Ok(receipt) = client.try_send(&request, &[], file.as_bytes()) else { break };
                sender.send((name, receipt.ok().body, file)).unwrap();
            }
        });
        // The kill comes after each number of receipts, and during the next upload or its build.
        acknowledged.extend(receipts.iter().take(1 + round % 6));
        thread::sleep(Duration::from_micros(round as u64 / 6 * 1500));
        drop(site);
        uploader.join().unwrap();
        acknowledged.extend(receipts);
        site = Site::start(&scratch, "term --jobs 1");
    }

    assert!(acknowledged.len() >= 42);
    for (name, receipt, file) in acknowledged {
        let versions = site.organiser.get(&format!("/api/versions?name={name}")).json();
        let kept = versions.as_array().unwrap().iter().find(|it| it["file"] == *file);
        assert_eq!(receipt, format!("Stored as version {}.\n", kept.expect(&file)["version"]));
    }
    site.organiser.post("/api/table", "opponent=logic").ok();
    kill_process(Pid::from_child(&site.process), Signal::TERM).unwrap();
    assert_eq!(site.process.wait().unwrap().code(), Some(130));
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_refuses_an_upload_and_tells_the_organiser_why() {
    let scratch = Scratch::default();
    let Some(site) = start(&scratch, "") else { return };
    let [ada] = site.enrol(["Ada"]);
    drop(site);
    let mut limited = scratch.program("bash");
    limited.args([
        "-c",
        "trap '' XFSZ; ulimit -f 1000; exec \"$0\" serve term --port 0",
        binary("dealer"),
    ]);
    let site = Site::start_with(&scratch, limited);
    let (ada, large) = (site.client(&ada.token), "x".repeat(2 << 20));
    let refusal = ada.upload("large.txt", &large).has_status(500).says("Try again").body;
    assert!(!refusal.contains("term"), "{refusal}");
    site.organiser.get("/api/organiser").says("may be full");
    assert_eq!(ada.get("/api/standings").json()["games"], 12);
    drop(site);

    let site = Site::start(&scratch, "term");
    site.client(&ada.token).upload("large.txt", large).says("Stored as version 1.");
}
