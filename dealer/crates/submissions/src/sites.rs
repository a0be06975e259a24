//! What Canvas and Moodle add to the names of the files that they hand over.

/// A name from a course site, taken apart.
#[derive(Debug, PartialEq)]
pub struct Label<'a> {
    pub student: &'a str,
    /// Distinguishes students with the same name.
    pub id: &'a str,
    /// The name that the student gave the file. Empty for Moodle's folder of all their files.
    pub file: &'a str,
    /// Canvas's number for the file, which rises with time.
    pub upload: Option<u64>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ada Byron_123_assignsubmission_file_`, as a folder or before a file's name. Newer versions
/// drop the folder's last underscore.
pub fn moodle(name: &str) -> Option<Label<'_>> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let numbered = who.rsplit_once('_').filter(|(_, id)| is_number(id));
    let (student, id) = numbered.unwrap_or((who, ""));
    let file = match rest.split_once('_').unwrap_or((rest, "")) {
        ("file", file) => file,
        _ => rest,
    };
    let student = Some(student.trim_matches(['_', ' '])).filter(|name| !name.is_empty());
    Some(Label { student: student.unwrap_or(who), id, file, upload: None })
}

/// `byronada_LATE_123_45678_bot.py`, where `LATE` is optional. Anonymous marking puts `anon_x7Kp2`
/// in place of the name and first number; what was typed in, not uploaded, ends `_123_text.html`.
pub fn canvas(name: &str) -> Option<Label<'_>> {
    let on_time = name.strip_prefix("LATE_").unwrap_or(name);
    let (student, id, rest) = match on_time.strip_prefix("anon_") {
        Some(rest) => {
            let (id, rest) = rest.split_once('_')?;
            (&on_time[.."anon_".len() + id.len()], id, rest)
        }
        None => name.match_indices('_').find_map(|(end, _)| {
            let (id, rest) = name[end + 1..].split_once('_')?;
            (end > 0 && is_number(id)).then_some((&name[..end], id, rest))
        })?,
    };
    let student =
        ["_LATE", "_late"].iter().find_map(|l| student.strip_suffix(l)).unwrap_or(student);
    let (upload, file) = match rest {
        "text.html" | "link.html" => (0, rest),
        _ => rest.split_once('_').and_then(|(number, file)| Some((number.parse().ok()?, file)))?,
    };
    (!file.is_empty()).then_some(Label { student, id, file, upload: Some(upload) })
}

/// `bot.py` for `bot-2.py`: Canvas numbers a file whose name the student has used before.
pub fn without_resubmission(file: &str) -> String {
    let mut stem = super::paths::stem(file);
    let extension = &file[stem.len()..];
    while let Some((rest, number)) = stem.rsplit_once('-')
        && is_number(number)
        && !rest.is_empty()
    {
        stem = rest;
    }
    format!("{stem}{extension}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parts(label: Option<Label<'_>>) -> Option<[&str; 3]> {
        label.map(|label| [label.student, label.id, label.file])
    }

    #[test]
    fn canvas_names_come_apart() {
        for (name, expected) in [
            ("byronada_12_3456_bot.py", Some(["byronada", "12", "bot.py"])),
            ("núñezjosé_LATE_12_3456_my_1_2_bot.py", Some(["núñezjosé", "12", "my_1_2_bot.py"])),
            ("van_dyke_12_3456_bot.zip", Some(["van_dyke", "12", "bot.zip"])),
            ("LATE_anon_x7Kp2_3456_Bot.java", Some(["anon_x7Kp2", "x7Kp2", "Bot.java"])),
            ("byronada_12_text.html", Some(["byronada", "12", "text.html"])),
            ("team_7_bot.py", None),
            ("ada.py", None),
        ] {
            assert_eq!(parts(canvas(name)), expected, "{name}");
        }
    }

    #[test]
    fn moodle_names_come_apart() {
        for (name, expected) in [
            ("Ada Byron_12_assignsubmission_file_", Some(["Ada Byron", "12", ""])),
            ("Ada Byron_12_assignsubmission_file", Some(["Ada Byron", "12", ""])),
            ("Ada_12_assignsubmission_file_my_bot.py", Some(["Ada", "12", "my_bot.py"])),
            ("Ada_12_assignsubmission_onlinetext", Some(["Ada", "12", "onlinetext"])),
            ("Ada_12_bot.py", None),
        ] {
            assert_eq!(parts(moodle(name)), expected, "{name}");
        }
    }

    #[test]
    fn only_a_trailing_number_is_a_resubmission() {
        let plain = ["Bot-1.java", "my-bot-1-2.py", "Makefile-3", "gson-2.10.jar", "-1.py"];
        let expected = ["Bot.java", "my-bot.py", "Makefile", "gson-2.10.jar", "-1.py"];
        assert_eq!(plain.map(without_resubmission), expected);
    }
}
