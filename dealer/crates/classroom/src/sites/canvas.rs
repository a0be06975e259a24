//! Canvas names each file like `byronada_LATE_123_45678_bot.py`: the student's name, the user's id,
//! the file's id and the file's own name.
//!
//! Anonymous marking puts `anon_x7Kp2` in place of the name and the user's id. Text that was typed
//! in rather than uploaded ends with `_123_text.html`. A group's file has the group's name and the
//! id of one member.

use dealer_common::text::is_digits;

use super::{Item, Label};

pub fn read(items: &[Item]) -> Vec<Option<Label>> {
    let readings: Vec<Vec<Label>> = items.iter().map(|item| readings(&item.name)).collect();
    let sure = readings.iter().filter(|all| all.len() == 1).map(|all| all[0].upload);
    let mut uploads: Vec<u64> = sure.filter(|&upload| upload > 0).collect();
    uploads.sort_unstable();
    let typical = uploads.get(uploads.len() / 2).copied();
    // An ordinary name such as `team_1_2_final.py` looks like Canvas's, so it counts only if most
    // names match or its upload number is large.
    let is_download = 2 * readings.iter().filter(|all| !all.is_empty()).count() > items.len();
    let choose = |mut all: Vec<Label>| {
        if let [student, group] = &all[..]
            && is_group(student, group, typical)
        {
            all.remove(0);
        }
        all.into_iter().next().filter(|label| is_download || label.upload >= 10_000)
    };
    readings.into_iter().map(choose).collect()
}

/// Decides whether `team_1_2001_505_bot.py` is `bot.py` from the group `team_1`, rather than
/// `505_bot.py` from a student called `team`. It relies on the files of one assignment having ids
/// that are close together.
fn is_group(student: &Label, group: &Label, typical_upload: Option<u64>) -> bool {
    let digits = student.students[0].id.len();
    match typical_upload {
        _ if group.upload == 0 => digits <= 2,
        Some(typical) => {
            digits <= 4 && group.upload.abs_diff(typical) < student.upload.abs_diff(typical)
        }
        None => digits <= 2 && group.upload >= 100,
    }
}

/// Returns the possible parses of a file name. There are two if the first number could be the end
/// of a group's name.
fn readings(name: &str) -> Vec<Label> {
    let on_time = name.strip_prefix("LATE_").unwrap_or(name);
    if let Some((id, rest)) = on_time.strip_prefix("anon_").and_then(|rest| rest.split_once('_')) {
        let label = with_file(&format!("anon_{id}"), id, rest);
        return Vec::from_iter(label.map(|label| Label { late: on_time != name, ..label }));
    }
    let mut found: Vec<Label> = Vec::new();
    let mut first_number_end = None;
    for (end, _) in name.match_indices('_').filter(|(end, _)| *end > 0) {
        let Some((id, rest)) = name[end + 1..].split_once('_').filter(|(id, _)| is_digits(id))
        else {
            continue;
        };
        let who = ["_LATE", "_late"].iter().find_map(|late| name[..end].strip_suffix(late));
        let late = who.is_some();
        let who = who.unwrap_or(&name[..end]);
        // Canvas leaves a number between underscores only at the end of a name.
        if first_number_end.is_some_and(|first| first != who.len()) {
            break;
        }
        first_number_end.get_or_insert(end + 1 + id.len());
        found.extend(with_file(who, id, rest).map(|label| Label { late, ..label }));
        if late {
            break;
        }
    }
    found
}

fn with_file(who: &str, id: &str, rest: &str) -> Option<Label> {
    let (upload, file) = match rest {
        "text.html" | "link.html" => (0, rest),
        _ => rest.split_once('_').and_then(|(number, file)| Some((number.parse().ok()?, file)))?,
    };
    (!file.is_empty()).then(|| Label { upload, ..Label::new(who, id, file) })
}

/// Turns `bot-2.py` into `bot.py`. When a student uploads a name again, Canvas adds a number or,
/// after a few times, a UUID. It goes before all the extensions, as in `bot-1.py.txt`.
pub fn without_repeat_mark(file: &str) -> String {
    let mut stem = crate::paths::stem(file);
    while let Some((rest, extension)) = stem.rsplit_once('.')
        && extension.starts_with(|first: char| first.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
    {
        stem = rest;
    }
    let extensions = &file[stem.len()..];
    while let Some(rest) = before_mark(stem).filter(|rest| !rest.is_empty()) {
        stem = rest;
    }
    format!("{stem}{extensions}")
}

fn before_mark(stem: &str) -> Option<&str> {
    let parts: Vec<&str> = stem.rsplitn(6, '-').collect();
    let is_hex = |(part, length): (&&str, usize)| {
        part.len() == length && part.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    if parts.len() == 6 && parts.iter().zip([12, 4, 4, 4, 8]).all(is_hex) {
        return Some(parts[5]);
    }
    stem.rsplit_once('-').filter(|(_, number)| is_digits(number)).map(|(rest, _)| rest)
}

#[cfg(test)]
mod tests {
    use super::{super::parts, *};

    #[test]
    fn names_come_apart() {
        let (names, expected): (Vec<_>, Vec<_>) = [
            ("byronada_12_3456_bot.py", "byronada|12|bot.py"),
            ("byronada_12_3457_2026_data.txt", "byronada|12|2026_data.txt"),
            ("núñezjosé_LATE_12_3456_my_1_2_bot.py", "núñezjosé|12|my_1_2_bot.py"),
            ("van_dyke_12_3456_bot.zip", "van_dyke|12|bot.zip"),
            ("LATE_anon_x7Kp2_3456_Bot.java", "anon_x7Kp2|x7Kp2|Bot.java"),
            ("byronada_12_text.html", "byronada|12|text.html"),
            ("team_1_2001_3460_bot.py", "team_1|2001|bot.py"),
            ("team_2_LATE_2002_3461_7_bot.py", "team_2|2002|7_bot.py"),
            ("team_3_2003_text.html", "team_3|2003|text.html"),
            ("team_7_bot.py", ""),
            ("ada.py", ""),
        ]
        .into_iter()
        .unzip();
        assert_eq!(parts(read, &names), expected);
        assert_eq!(parts(read, &["team_1_2001_500001_bot.py"]), ["team_1|2001|bot.py"]);
        assert_eq!(parts(read, &["ada_101_500001_20261234_a.py"]), ["ada|101|20261234_a.py"]);
    }

    #[test]
    fn only_the_mark_of_a_repeat_is_removed() {
        for (given, own) in [
            ("Bot-1.java", "Bot.java"),
            ("my-bot-1-2.py", "my-bot.py"),
            ("Makefile-3", "Makefile"),
            ("json-1.min.h", "json.min.h"),
            ("bot-3f2a9c1e-7b44-4d0a-9c55-012345678901.py.txt", "bot.py.txt"),
            ("gson-2.10-1.jar", "gson-2.10.jar"),
            ("gson-2.10.jar", "gson-2.10.jar"),
            ("-1.py", "-1.py"),
        ] {
            assert_eq!(without_repeat_mark(given), own);
        }
    }
}
