//! Names the likely mistake behind a fault of framing, time or exit.

use std::time::Duration;

use crate::{
    fault::{Fault, Kind, ONE_LINE},
    os::Ending,
    text::{duration, excerpt},
};

/// What is wrong with chatter that may have been meant as a reply: a cause, the mistake, the mend.
fn missed_reply(line: &[u8]) -> Option<(&'static str, &'static str, &'static str)> {
    if line.starts_with(b"{'") {
        let mend = "print json.dumps(reply), not the dict itself";
        Some(("python dict", "it is a Python dict, not JSON", mend))
    } else if line == b"{" {
        Some(("several lines", "JSON must not be spread over several lines", ONE_LINE))
    } else if line.starts_with(b"{") {
        let mend = "repeat the request's \"id\" in the reply, with the key in double quotes";
        Some(("no id", "it has no \"id\"", mend))
    } else {
        None
    }
}

pub fn may_be_meant_as_reply(line: &[u8]) -> bool {
    missed_reply(line).is_some()
}

pub fn chatter_warning(bot: &str, line: &[u8]) -> String {
    let mut warning = format!(
        "{bot} printed a line that is not a reply; debug text belongs on stderr\n  got:    {}",
        excerpt(line, 200)
    );
    if let Some((_, mistake, mend)) = missed_reply(line) {
        warning += &format!("\n  mend:   if that was meant as the reply, {mistake}: {mend}");
    }
    warning
}

/// What the dealer had seen of a bot when its time ran out.
pub struct Silence<'a> {
    pub limit: Duration,
    /// The request could not be written in full.
    pub blocked: bool,
    pub computing: bool,
    /// Output without a line end.
    pub unfinished: &'a [u8],
    pub chatter: &'a [u8],
}

pub fn timeout(Silence { limit, blocked, computing, unfinished, chatter }: Silence) -> Fault {
    let late = |cause, why: &str| {
        Fault::new(Kind::Timeout, cause, format!("no reply within {}{why}", duration(limit)))
    };
    if blocked {
        late("not reading", ", and it has stopped reading its input")
            .mend("read every line from stdin, notices too")
    } else if unfinished.trim_ascii_end().ends_with(b"}") {
        late("no line end", "; its output has no line end")
            .replied(unfinished)
            .mend("end the reply with a newline, then flush")
    } else if let Some((cause, mistake, mend)) = missed_reply(chatter) {
        late(cause, &format!("; a line that it printed is no reply, as {mistake}"))
            .replied(chatter)
            .mend(mend)
    } else if computing {
        late("busy", "; it was still computing")
            .mend("look for a loop that never ends; if it is only slow, make it quicker or raise the limit")
    } else {
        let fault = late("silent", "").mend(
            "flush stdout after each reply, read one line at a time (not to the end of input), \
             and answer every message that has an \"id\"; if it is only slow, make it quicker \
             or raise the limit",
        );
        if chatter.is_empty() { fault } else { fault.replied(chatter) }
    }
}

/// A one-shot player waits in silence for its input to end.
pub fn at_hello(fault: Fault) -> Fault {
    match fault.mend.clone().filter(|_| fault.cause == "silent") {
        Some(mend) => {
            fault.mend(mend + "; a program that answers once needs the prefix `oneshot:`")
        }
        None => fault,
    }
}

/// `ending` is `None` if the process still runs.
pub fn crash(ending: Option<Ending>) -> Fault {
    let Some(ending) = ending else {
        return Fault::new(Kind::Crash, "closed stdout", "it closed its stdout")
            .mend("keep stdout open for as long as the bot runs");
    };
    let (cause, mend) = match ending {
        Ending::Exited(0) => (
            "left early",
            "keep reading lines and replying until the input ends (with an SDK, call `run`); a \
             program that answers once and exits needs the prefix `oneshot:`",
        ),
        Ending::Exited(_) => ("exit status", "mend the error that made it stop"),
        Ending::Killed(_) => ("signal", "look for a bad memory access, or too much memory in use"),
    };
    Fault::new(Kind::Crash, cause, format!("it {ending} before replying")).mend(mend)
}

pub fn flood(what: &str) -> Fault {
    Fault::new(Kind::Flood, "flood", format!("it wrote over 1 MiB {what}"))
        .mend("send debug text to stderr, and look for a loop that prints without end")
}

pub fn not_utf8() -> Fault {
    Fault::malformed("not UTF-8", "the reply is not UTF-8")
        .mend("set the encoding of stdout to UTF-8")
}

pub fn not_an_object(text: &str) -> Fault {
    Fault::malformed("not an object", "the reply is not a JSON object").mend(
        if text.starts_with('"') { "encode the reply as JSON once, not twice" } else { ONE_LINE },
    )
}

/// `id` is the JSON that stood there, unless that was null or nothing.
pub fn wrong_id(id: Option<&str>, expected: u32) -> Fault {
    let shown = excerpt(id.unwrap_or("null").as_bytes(), 40);
    let detail = format!("the reply has id {shown}, but the request has id {expected}");
    let (cause, mend) = match id.map(str::parse::<u32>) {
        None | Some(Ok(0)) => {
            ("reply to a notice", "do not reply to notices, the messages without an \"id\"")
        }
        Some(Ok(earlier)) if earlier < expected => (
            "second reply",
            "reply once to each request, with that request's own id: never twice, and never to a \
             notice (a message without an \"id\")",
        ),
        Some(_) => ("wrong id", "copy the request's id, as a number"),
    };
    Fault::malformed(cause, detail).mend(mend)
}

pub fn unasked_reply() -> Fault {
    Fault::malformed("reply to a notice", "it replied when no request was open")
        .mend("reply once to each request, and never to a notice (a message without an \"id\")")
}

/// Adds the latest request and reply to a fault, where there were any.
pub fn with_exchange(mut fault: Fault, request: &[u8], reply: &[u8]) -> Fault {
    if !request.is_empty() {
        fault = fault.asked(request);
    }
    if !reply.is_empty() && fault.reply.is_none() {
        fault = fault.replied(reply);
    }
    if fault.cause == "missing field" && reply.starts_with(br#"{"type":"#) {
        fault = fault.mend("this looks like the request itself: print debug text on stderr");
    }
    fault
}

/// Adds the last lines of stderr to a fault, and what they suggest.
pub fn with_stderr(mut fault: Fault, lines: Vec<String>, is_confined: bool) -> Fault {
    let refusals = ["Permission denied", "Operation not permitted", "EACCES", "EPERM"];
    let was_refused = lines.iter().any(|line| refusals.iter().any(|words| line.contains(words)));
    let absences = ["ModuleNotFoundError", "MODULE_NOT_FOUND"];
    let lacks_module = lines.iter().any(|line| absences.iter().any(|words| line.contains(words)));
    fault.stderr = lines;
    if lacks_module && fault.cause == "exit status" {
        return fault.mend(
            "use only modules that are installed here or are the bot's own; a bot of several files \
             is named, and handed in, as their folder",
        );
    }
    if is_confined && was_refused && fault.cause == "exit status" {
        return fault.mend(
            "in the sandbox a bot reads only the file or folder that names it, writes only under \
             $TMPDIR, and has no network",
        );
    }
    fault
}
