//! A ladder, from the command line and as the site uses it.

mod deadline;
mod durability;
mod games;
mod host;
mod marks;
mod pairing;
mod referee;
mod results;
mod roster;
mod uploads;
mod versions;

use std::{collections::BTreeMap, sync::LazyLock};

use dealer_tests::{Run, Scratch};
use serde_json::Value;

use crate::tournament::small_bot::bot;

/// No result may depend on how busy the machine is.
const CALM: &str = "--seed a-seed-that-is-long-enough --timeout 60s --startup-timeout 2m";
const CRASHES: &str = "assert kind != 'make_accusation'";

/// The ladder `term`, without a sandbox, with two staff bots and `ada.py`.
fn term() -> Scratch {
    static MADE: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let scratch = Scratch::default();
        let add =
            format!("ladder add term builtin:naive builtin:random ada.py --no-sandbox {CALM}");
        scratch.write("ada.py", bot("pass")).dealer(&add).exits(0);
        scratch.dealer("ladder backup term copy").exits(0);
        std::fs::read(scratch.path("copy/ladder.sqlite")).unwrap()
    });
    let scratch = Scratch::default();
    scratch.write("ada.py", bot("pass")).write("term/ladder.sqlite", &*MADE);
    scratch.dealer("trust term").exits(0);
    scratch
}

fn show(scratch: &Scratch) -> Run {
    scratch.dealer("ladder show term --format json").exits(0)
}

fn play(scratch: &Scratch, games: u32) -> Run {
    scratch.dealer(&format!("ladder play term {games} --format json")).exits(0)
}

/// One field of each item of a list.
fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// The cells of one column of a run's marks, by the student's name.
fn marks_column(scratch: &Scratch, run: &str, title: &str) -> BTreeMap<String, String> {
    let sheet = scratch.read(&format!("{run}/marks.csv"));
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let rows = reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    rows.map(|row| (row["name"].clone(), row[title].clone())).collect()
}

fn versions(scratch: &Scratch, name: &str) -> Value {
    scratch.dealer(&format!("ladder show term {name} --format json")).exits(0).json()["versions"]
        .take()
}
