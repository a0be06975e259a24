//! Works out which check each fault belongs to.

use std::time::Duration;

use dealer_common::text::duration;
use dealer_games::{
    drills::SentAs,
    fault::{Fault, Kind},
};

use super::{
    probe::Probe,
    verdict::{Check, Status},
};

const ONE_REPLY: &str = "one reply to each request";

/// A fault, and the situations since the bot's last legal move, oldest first.
pub struct Incident {
    pub fault: Fault,
    pub suspects: Vec<usize>,
}

impl Incident {
    /// The situations that may have caused the fault, oldest first. Notices are sent with the next
    /// request, so a crash or hang may be due to any of them that the bot has not survived before.
    fn candidates(&self, survived: &[bool]) -> Vec<usize> {
        if is_extra_reply(&self.fault) {
            return Vec::new();
        }
        let has_replied = self.fault.reply.is_some() && self.fault.cause != "silent";
        // A busy bot is far more likely to be looping on its turn than on a notice.
        let reached_request = has_replied || self.fault.cause == "busy";
        let mut untried = self.suspects.clone();
        untried.retain(|&one| !reached_request && !survived[one]);
        untried.dedup();
        if untried.is_empty() {
            self.suspects.last().into_iter().copied().collect()
        } else {
            untried
        }
    }

    /// The likeliest cause. Prefers one that is the only candidate for some incident in `all`.
    fn culprit(&self, all: &[Self], survived: &[bool]) -> Option<usize> {
        let candidates = self.candidates(survived);
        let is_proven =
            |&&one: &&usize| all.iter().any(|other| other.candidates(survived) == [one]);
        // A timeout usually happens on the bot's turn, which is the last candidate.
        let is_slow = self.fault.kind == Kind::Timeout;
        let likeliest = if is_slow { candidates.last() } else { candidates.first() };
        candidates.iter().find(is_proven).or(likeliest).copied()
    }

    /// Whether one of `known` is probably the same mistake.
    pub fn is_among(&self, known: &[Self], survived: &[bool]) -> bool {
        let mistake = |one: &Self| (one.fault.cause.clone(), one.culprit(known, survived));
        known.iter().any(|other| mistake(other) == mistake(self))
    }
}

pub fn is_extra_reply(fault: &Fault) -> bool {
    ["second reply", "reply to a notice"].contains(&&*fault.cause)
}

/// A check for each situation, and one for faults that belong to none.
pub fn situations(probe: &Probe, incidents: &[Incident]) -> Vec<Check> {
    let blamed = |culprit: Option<usize>| {
        let incident =
            incidents.iter().find(|one| one.culprit(incidents, &probe.survived) == culprit);
        incident.map(|incident| incident.fault.clone())
    };
    let mut checks = Vec::new();
    for (index, situation) in probe.situations.iter().enumerate() {
        let (name, words) = (situation.name, situation.words());
        checks.push(match blamed(Some(index)) {
            Some(fault) => Check::failed(name, fault),
            None if probe.survived[index] => Check::new(name, Status::Passed, words),
            None if situation.sent_as == SentAs::AutoReveal && probe.preferences.auto_reveal => {
                Check::new(name, Status::Passed, "left to the dealer, by `auto_reveal`")
            }
            None if incidents.is_empty() && probe.was_restarted => {
                Check::new(name, Status::Skipped, format!("no reply followed {words}"))
            }
            None if incidents.is_empty() => {
                Check::new(name, Status::Skipped, format!("{words} never arose"))
            }
            None => not_reached(name),
        });
    }
    match blamed(None) {
        Some(fault) if is_extra_reply(&fault) => checks.push(Check::failed(ONE_REPLY, fault)),
        Some(fault) => checks.push(Check::failed("starting again", fault)),
        None if probe.is_resident() && probe.survived.contains(&true) => {
            checks.push(Check::new(ONE_REPLY, Status::Passed, "and none to a notice"));
        }
        None => {}
    }
    checks
}

pub fn not_reached(name: &'static str) -> Check {
    Check::new(name, Status::Skipped, "not reached; fix the faults first")
}

/// Checks a time against its limit. Over half is a warning, as the grading machine may be slower.
pub fn timing(name: &'static str, took: Duration, what: &str, limit: Option<Duration>) -> Check {
    let allowed = limit.map_or("no limit".to_owned(), |it| format!("a limit of {}", duration(it)));
    let detail = format!("{} {what}, against {allowed}", duration(took));
    if limit.is_some_and(|limit| took > limit / 2) {
        let fix = "leave more room: it could time out on a slower or busier machine";
        return Check::warning(name, &detail, fix, vec![]);
    }
    Check::new(name, Status::Passed, detail)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fault after the situations 0, 1 and 2, of which the last is the request.
    fn incident(kind: Kind, cause: &'static str) -> Incident {
        Incident { fault: Fault::new(kind, cause, ""), suspects: vec![0, 1, 2] }
    }

    #[test]
    fn a_crash_is_blamed_on_the_first_situation_that_the_bot_has_not_survived_before() {
        let crash = incident(Kind::Crash, "exit status");
        assert_eq!(crash.culprit(&[], &[true, false, false]), Some(1));
        assert_eq!(crash.culprit(&[], &[true; 3]), Some(2));
    }

    #[test]
    fn a_timeout_or_a_wrong_reply_is_blamed_on_the_request() {
        assert_eq!(incident(Kind::Timeout, "silent").culprit(&[], &[false; 3]), Some(2));
        let mut illegal = incident(Kind::Illegal, "unknown card");
        illegal.fault = illegal.fault.replied(b"{}");
        assert_eq!(illegal.culprit(&[], &[false; 3]), Some(2));
    }

    #[test]
    fn a_situation_that_caused_another_fault_alone_is_the_likeliest_cause() {
        let crash = || incident(Kind::Crash, "exit status");
        let known = [Incident { suspects: vec![1], ..crash() }];
        assert_eq!(crash().culprit(&known, &[false; 3]), Some(1));
        assert!(crash().is_among(&known, &[false; 3]));
        assert!(!incident(Kind::Crash, "signal").is_among(&known, &[false; 3]));
    }

    #[test]
    fn an_extra_reply_belongs_to_no_situation() {
        assert_eq!(incident(Kind::Malformed, "second reply").culprit(&[], &[false; 3]), None);
    }

    #[test]
    fn over_half_the_time_limit_is_a_warning() {
        let status = |took, limit: Option<u64>| {
            timing("hello", Duration::from_millis(took), "", limit.map(Duration::from_millis))
                .status
        };
        assert!(status(500, Some(1000)) == Status::Passed);
        assert!(status(501, Some(1000)) == Status::Warning);
        assert!(status(9000, None) == Status::Passed);
    }
}
