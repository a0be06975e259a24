//! Moments, as a ladder stores them and as people write them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use dealer_common::{Result, bad_input, text::printable};

/// Seconds since 1970, in UTC.
pub type Time = i64;

/// The last second that has a year of four digits.
const LATEST: Time = 253_402_300_799;

pub fn now() -> Time {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as Time)
}

pub fn format_time(time: Time) -> String {
    let since = Duration::from_secs(time.clamp(0, LATEST) as u64);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + since).to_string()
}

/// A date, a time and its zone, or `now`. The zone is required, since a server's is seldom the class's.
pub fn parse_time(text: &str) -> Result<Time> {
    if text.trim().eq_ignore_ascii_case("now") {
        return Ok(now());
    }
    parse(&text.trim().to_ascii_uppercase()).ok_or_else(|| {
        bad_input!(
            "`{}` is not a time with its zone; write it like \"2026-12-01 23:59 +01:00\" or \
             2026-12-01T22:59Z",
            printable(text)
        )
    })
}

fn parse(text: &str) -> Option<Time> {
    let (date, rest) = text.split_once(['T', ' '])?;
    let (clock, zone) = rest.split_at(rest.find(['+', '-', 'Z', 'U'])?);
    let seconds = if clock.matches(':').count() == 1 { ":00" } else { "" };
    let local = humantime::parse_rfc3339(&format!("{date}T{}{seconds}Z", clock.trim())).ok()?;
    Some(local.duration_since(UNIX_EPOCH).ok()?.as_secs() as Time - offset(zone)?)
}

fn offset(zone: &str) -> Option<Time> {
    let zone = zone.strip_prefix("UTC").unwrap_or(zone);
    if matches!(zone, "" | "Z") {
        return Some(0);
    }
    let (sign, digits) =
        zone.strip_prefix('+').map(|it| (1, it)).or(Some(-1).zip(zone.strip_prefix('-')))?;
    let (hours, minutes) = match digits.split_once(':') {
        None if digits.len() == 4 => digits.split_at_checked(2)?,
        parts => parts.unwrap_or((digits, "0")),
    };
    let (hours, minutes): (u8, u8) = (hours.parse().ok()?, minutes.parse().ok()?);
    (hours < 24 && minutes < 60)
        .then(|| sign * (Time::from(hours) * 3600 + Time::from(minutes) * 60))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_needs_its_zone() {
        for text in [
            "2026-12-01T22:59Z",
            "2026-12-01 23:59 +01:00",
            "2026-12-01t17:59:00-0500",
            "2026-12-02 04:29 UTC+5:30",
            " 2026-12-01 22:59 utc",
        ] {
            assert_eq!(format_time(parse_time(text).unwrap()), "2026-12-01T22:59:00Z", "{text}");
        }
        for text in
            ["2026-12-01 23:59", "2026-12-01", "2026-13-01 10:00Z", "2026-12-01 10:00+é00", ""]
        {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
