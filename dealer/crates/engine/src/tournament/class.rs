//! The people behind the submissions: the roster, the instructor's overrides, and what `run.json`
//! records of them.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
};

use dealer_classroom::{Download, Findings, Submission};
use dealer_common::{
    Monitor, Result, bad_input,
    files::Sheet,
    text::{count, list_names, nearest, printable, some_of, suggestion},
};
use dealer_results::{
    Class, Entrant, HandIn, Override, Plan, RunFolder, Student,
    ladder::Bot,
    roster::{is_same_id, is_same_name},
};

use super::{Settings, overrides};

/// The class of a new tournament, before its submissions are known.
pub fn begin(settings: &Settings, monitor: &Monitor) -> Result<Class> {
    let [roster, file] = [&settings.roster, &settings.file]
        .map(|path| path.as_deref().map(std::path::absolute).transpose());
    let enrolled = settings.roster.as_deref().map(|path| read_roster(path, monitor));
    Ok(Class {
        enrolled: enrolled.transpose()?.unwrap_or_default(),
        overrides: settings.overrides.clone(),
        roster: roster?,
        file: file?,
        ..Class::default()
    })
}

fn read_roster(path: &Path, monitor: &Monitor) -> Result<Vec<Student>> {
    Ok(dealer_classroom::read_roster(&Sheet::read(path, monitor)?)?.students)
}

/// Reads the tournament file and the roster again. If one of them is gone, what it last said still
/// holds.
pub fn refresh(plan: &mut Plan, monitor: &Monitor) -> Result<()> {
    let class = &mut plan.class;
    if let Some(file) = class.file.as_ref().filter(|file| file.exists()) {
        let (roster, overrides) = overrides::read_again(file)?;
        class.overrides = overrides;
        if class.roster.as_ref().is_none_or(|old| !old.exists()) && roster.is_some() {
            plan.secrets.extend(roster.clone());
            plan.secrets.dedup();
            class.roster = roster;
        }
    }
    if let Some(roster) = class.roster.as_ref().filter(|roster| roster.exists()) {
        class.enrolled = read_roster(roster, monitor)?;
    }
    Ok(())
}

/// Warns if `resume` has yet to take in a change to the roster or the overrides. It fails if that is a
/// change to who is excluded, since the marks would be wrong.
pub fn check_current(plan: &Plan, dir: &Path, monitor: &Monitor) -> Result<()> {
    let (mut now, dir) = (plan.clone(), dir.display());
    let excluded = |class: &Class| -> Vec<String> {
        let exclusions = class.overrides.iter().filter(|it| matches!(it.1, Override::Exclude(_)));
        exclusions.map(|(key, _)| key.clone()).collect()
    };
    if let Err(error) = refresh(&mut now, &Monitor::default()) {
        monitor.warn(&format!("these marks go by what the run recorded, since now: {error}"));
    } else if excluded(&now.class) != excluded(&plan.class) {
        return Err(bad_input!(
            "the tournament file has changed who is excluded; run `dealer resume {dir}` first, which takes that in"
        ));
    } else if now.class.overrides != plan.class.overrides {
        monitor.warn(&format!(
            "these marks ignore the tournament file's new overrides; `dealer resume {dir}` takes them in"
        ));
    } else if now.class.enrolled != plan.class.enrolled {
        monitor.warn(&format!(
            "these marks ignore the changes to the roster; `dealer resume {dir}` takes them in"
        ));
    }
    Ok(())
}

/// Gives each submission its override, and warns of those that are for nobody.
pub fn apply_overrides(download: &mut Download, class: &Class, monitor: &Monitor) -> Result<()> {
    let mut keys: HashMap<usize, &str> = HashMap::new();
    for (key, ruling) in &class.overrides {
        let all = &mut download.submissions;
        let shown = printable(key);
        let names =
            |places: &[usize]| some_of(&Vec::from_iter(places.iter().map(|&it| &all[it].name)));
        match meant_by(key, all.iter().map(|it| (&*it.name, &it.hand_in)))[..] {
            [place] => {
                if let Some(other) = keys.insert(place, key).map(printable) {
                    let name = &all[place].name;
                    return Err(bad_input!(
                        "the overrides `{other}` and `{shown}` are both for {name}; keep one"
                    ));
                }
                all[place].ruling = Some(ruling.clone());
            }
            [] => {
                let likely = nearest(key, all.iter().map(|it| &*it.name));
                let advice = likely.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
                monitor.warn(&format!("the override `{shown}` matches no submission{advice}"));
            }
            ref several => {
                let names = names(several);
                return Err(bad_input!("the override `{shown}` could be for {names}; name one"));
            }
        }
    }
    Ok(())
}

/// The index of the one entrant that has the name `key`, or a student of that id or name.
pub fn find_entrant(plan: &Plan, key: &str) -> Result<usize> {
    let hand_in =
        |it: &Entrant| if it.submitted { plan.hand_in(&it.bot) } else { HandIn::default() };
    let hand_ins: Vec<HandIn> = plan.entrants.iter().map(hand_in).collect();
    let (names, shown) = (plan.entrants.iter().map(|it| &*it.name), printable(key));
    match meant_by(key, names.clone().zip(&hand_ins))[..] {
        [index] => Ok(index),
        [] => Err(bad_input!("there is no entrant `{shown}`; {}", suggestion(key, names))),
        ref several => {
            let names = Vec::from_iter(several.iter().map(|&it| &plan.entrants[it].name));
            Err(bad_input!("`{shown}` could be {}; name one", some_of(&names)))
        }
    }
}

/// The places of the entrants with the name `key`, or else with a student of that id or name.
fn meant_by<'a>(key: &str, all: impl Iterator<Item = (&'a str, &'a HandIn)> + Clone) -> Vec<usize> {
    type Test<'t> = &'t dyn Fn(&str, &[Student]) -> bool;
    let tests: [Test; 5] = [
        &|name, _| name == key,
        &|name, _| name.to_lowercase() == key.to_lowercase(),
        &|_, students| students.iter().any(|it| !it.id.is_empty() && is_same_id(&it.id, key)),
        &|_, students| students.iter().flat_map(Student::ids).any(|id| is_same_id(id, key)),
        &|_, students| students.iter().any(|student| is_same_name(&student.name, key)),
    ];
    let passing = |test: Test| {
        let places = all.clone().enumerate().filter(|(_, (name, it))| test(name, &it.students));
        places.map(|(place, _)| place).collect::<Vec<_>>()
    };
    tests.into_iter().map(passing).find(|places| !places.is_empty()).unwrap_or_default()
}

/// Each submission's hand-in, with what was found in it and who else has the same code.
pub fn hand_ins(found: &[(&Submission, Findings)]) -> BTreeMap<String, HandIn> {
    let mut alike: HashMap<&str, Vec<&str>> = HashMap::new();
    for (submission, findings) in found.iter().filter(|(_, it)| !it.fingerprint.is_empty()) {
        alike.entry(&findings.fingerprint).or_default().push(&submission.name);
    }
    let describe = |(submission, findings): &(&Submission, Findings)| {
        let mut hand_in = submission.hand_in.clone();
        hand_in.choices.extend_from_slice(&findings.choices);
        hand_in.flags.extend_from_slice(&findings.flags);
        let mut others = alike.get(&*findings.fingerprint).cloned().unwrap_or_default();
        others.retain(|name| *name != submission.name);
        if !others.is_empty() {
            let others = some_of(&others);
            hand_in.flags.push(format!("identical to {others}, but for blanks and comments"));
        }
        if let Some(Override::Exclude(reason)) = &submission.ruling {
            withhold(&mut hand_in, reason);
        }
        (submission.name.clone(), hand_in)
    };
    found.iter().map(describe).collect()
}

fn withhold(hand_in: &mut HandIn, reason: &str) {
    hand_in.withheld = true;
    let reason = if reason.is_empty() { String::new() } else { format!(": {}", printable(reason)) };
    hand_in.flags.push(format!("excluded by the instructor{reason}"));
}

/// Brings the plan's class up to date with `download`. The run folder `dir` has the copies that play.
pub fn record(plan: &mut Plan, dir: &Path, download: Option<&Download>) {
    let mut earlier = std::mem::take(&mut plan.class.hand_ins);
    if let Some(download) = download {
        let entrant = |name: &str| plan.entrants.iter().find(|it| it.submitted && it.bot == name);
        let findings = |name: &str| {
            let revision = entrant(name).map_or(0, |entrant| entrant.revision);
            Findings::of_copy(&RunFolder::home(dir, name, revision))
        };
        let found: Vec<_> =
            download.submissions.iter().map(|it| (it, findings(&it.name))).collect();
        let mut current = hand_ins(&found);
        for (submission, hand_in) in
            found.iter().filter_map(|(it, _)| Some((it, current.remove(&it.name)?)))
        {
            let name = &submission.name;
            let old = earlier.remove(name);
            let hand_in = match hash_of(plan, name) {
                _ if hand_in.withheld => hand_in,
                Some(hash) if hash == submission.hash() => hand_in,
                Some(_) => outdated(hand_in, old),
                None => flagged(hand_in, "handed in after the run began, and has not played"),
            };
            plan.class.hand_ins.insert(name.clone(), hand_in);
        }
        earlier.retain(|name, _| hash_of(plan, name).is_some());
        // A student who has withdrawn a submission is still ranked, and so is not absent.
        let has_played = |listed: &Student| {
            earlier.values().flat_map(|it| &it.students).any(|it| it.is_listed_as(listed))
        };
        plan.class.absent = download.absent.iter().filter(|it| !has_played(it)).cloned().collect();
        plan.class.site = download.site.or(plan.class.site);
    }
    for (key, ruling) in &plan.class.overrides {
        let places =
            meant_by(key, earlier.iter().chain(&plan.class.hand_ins).map(|(n, it)| (&**n, it)));
        if let (Override::Exclude(reason), [place]) = (ruling, &places[..])
            && let Some(hand_in) = earlier.values_mut().nth(*place).filter(|it| !it.withheld)
        {
            withhold(hand_in, reason);
        }
    }
    plan.class.hand_ins.extend(earlier);
    // A ladder takes only what comes in time, under an extension if need be.
    let is_late = |it: &&Entrant| it.late && !it.origin.starts_with(Bot::IN_FINAL);
    for entrant in plan.entrants.iter().filter(is_late) {
        plan.class.hand_ins.entry(entrant.bot.clone()).and_modify(|hand_in| hand_in.late = true);
    }
}

/// The hash of the version that plays or was excluded.
fn hash_of<'a>(plan: &'a Plan, submission: &str) -> Option<&'a str> {
    let entrants = plan.entrants.iter().filter(|it| it.submitted).map(|it| (&it.bot, &it.hash));
    let mut all = entrants.chain(plan.excluded.iter().map(|it| (&it.name, &it.hash)));
    all.find(|(name, _)| *name == submission).map(|(_, hash)| &**hash)
}

/// The students are as the new download has them, but the version that plays is the `old` one.
fn outdated(mut hand_in: HandIn, old: Option<HandIn>) -> HandIn {
    if let Some(old) = old {
        (hand_in.choices, hand_in.late, hand_in.version) = (old.choices, old.late, old.version);
    }
    flagged(
        hand_in,
        "the submission or its override has changed, but the results are still the old version's",
    )
}

fn flagged(mut hand_in: HandIn, fact: &str) -> HandIn {
    hand_in.flags.push(fact.to_owned());
    hand_in
}

/// Tells the instructor what `class` has that `before` did not.
pub fn announce(monitor: &Monitor, class: &Class, before: &Class) {
    let (nothing, mut chosen) = (HandIn::default(), 0_usize);
    for (name, hand_in) in &class.hand_ins {
        let old = before.hand_ins.get(name).unwrap_or(&nothing);
        for flag in hand_in.flags.iter().filter(|flag| !old.flags.contains(flag)) {
            monitor.warn(&format!("{name}: {}", printable(flag)));
        }
        chosen += usize::from(!hand_in.choices.is_empty() && hand_in.choices != old.choices);
    }
    if !class.absent.is_empty() && class.absent != before.absent {
        monitor.warn(&format!("on the roster, but handed in nothing: {}", names(&class.absent)));
    }
    if chosen > 0 {
        let some = count(chosen, "submission");
        monitor
            .note(&format!("The dealer made choices for {some}; see the feedback, or --dry-run."));
    }
}

pub fn names(students: &[Student]) -> String {
    let names: Vec<String> = students.iter().map(|student| printable(&student.name)).collect();
    list_names(&names)
}
