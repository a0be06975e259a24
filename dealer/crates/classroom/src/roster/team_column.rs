//! Finds the column that says who shares a bot, and so a mark.

use dealer_common::{
    Result, bad_input,
    files::Sheet,
    text::{list, printable},
};
use dealer_results::roster::squeezed;

/// Only in Moodle's worksheet is a group surely a team. Elsewhere it may be a whole lab section.
#[rustfmt::skip]
const GROUPS: &[&str] = &[
    "group", "gruppe", "groupe", "grupo", "gruppo", "groep", "grupp", "grupa", "skupina", "ryhma",
    "группа", "グループ", "小组",
];
/// The words that may follow `team` in a title.
const ENDINGS: &[&str] = &["name", "number", "no", "nr", "num", "id", "s", ""];
/// The words before `team` or `group` which show that it is the team for this work.
#[rustfmt::skip]
const PURPOSES: &[&str] = &[
    "project", "projekt", "finalproject", "assignment", "homework", "bot", "cup", "botcup", "contest",
    "competition", "tournament",
];
/// What people write for a student who has no team, or none yet.
#[rustfmt::skip]
const NO_TEAM: &[&str] = &[
    "none", "na", "nan", "null", "nil", "no", "noteam", "nogroup", "noneyet", "notyet", "noteamyet",
    "solo", "individual", "alone", "single", "self", "tbd", "tba", "tbc", "tobedetermined",
    "tobeassigned", "unassigned", "notassigned", "unknown", "undecided", "pending", "false", "kein",
    "keine", "keins", "aucun", "aucune", "ninguno",
];

/// Fails if a title may or may not mean the teams, since either guess could give wrong marks.
pub fn find(sheet: &Sheet, is_moodle: bool) -> Result<Option<usize>> {
    let titles = sheet.row(0);
    let is_for_this = |start: Option<String>| start.is_some_and(|it| PURPOSES.contains(&&*it));
    let is_plain = |title: &str| {
        before("team", title).as_deref() == Some("") || squeezed(title) == "groupname"
    };
    let is_moodles = |title: &str| is_moodle && GROUPS.contains(&&*squeezed(title));
    let is_qualified =
        |title: &str| is_for_this(before("team", title)) || is_for_this(before("group", title));
    let is_doubtful = |title: &str| {
        let mut words = title.split(|letter: char| !letter.is_alphabetic());
        before("team", title).is_some() && words.any(|word| squeezed(word).starts_with("team"))
    };
    let passing = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..titles.len()).filter(|&column| test(titles[column])).collect()
    };
    // `Team` is preferred to `Team name` or `Team number` beside it.
    let plain = passing(&is_plain).into_iter().min_by_key(|&it| squeezed(titles[it]) != "team");
    if let Some(column) = plain.or(passing(&is_moodles).first().copied()) {
        return Ok(Some(column));
    }
    let doubtful = match passing(&is_qualified)[..] {
        [only] => return Ok(Some(only)),
        [] => passing(&is_doubtful),
        ref several => several.to_vec(),
    };
    if doubtful.is_empty() {
        return Ok(None);
    }
    let quoted = list(doubtful.iter().map(|&column| format!("`{}`", printable(titles[column]))));
    Err(bad_input!(
        "{}: cannot tell whether {quoted} says who shares a bot; if so, call that column `team`, \
         and if not, delete it",
        sheet.name()
    ))
}

/// What comes before `noun`, if that or one of [`ENDINGS`] ends the title.
fn before(noun: &str, title: &str) -> Option<String> {
    // A remark in brackets is no part of the title, unless it is Canvas's number of an assignment.
    let is_remark = |(_, remark): &(&str, &str)| remark.starts_with(char::is_alphabetic);
    let title = squeezed(title.split_once('(').filter(is_remark).map_or(title, |(own, _)| own));
    let start = ENDINGS.iter().find_map(|it| title.strip_suffix(it)?.strip_suffix(noun));
    start.map(str::to_owned)
}

/// Whether a cell means that the student works alone, and must not share a mark with the others who
/// have the same in theirs.
pub fn is_no_team(cell: &str) -> bool {
    let is_placeholder = cell.chars().all(|letter| "0-–—?_.,/* ".contains(letter));
    is_placeholder || cell == "-1" || NO_TEAM.contains(&&*squeezed(cell))
}
