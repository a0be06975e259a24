//! Moments, as a ladder stores them and as people write them.

use dealer_common::{Result, bad_input, text::printable};
use jiff::{Timestamp, civil::DateTime, fmt::temporal::DateTimeParser, tz::TimeZone};

/// Seconds since 1970, in UTC.
pub type Time = i64;

pub fn now() -> Time {
    Timestamp::now().as_second()
}

pub fn format_time(time: Time) -> String {
    format!("{:.0}", Timestamp::from_second(time.max(0)).unwrap_or(Timestamp::MAX))
}

/// Reads a date, a time and a zone, or `now`. The zone is required, because the server is seldom in
/// the zone of the class.
pub fn parse_time(text: &str) -> Result<Time> {
    let text = text.trim();
    if text.eq_ignore_ascii_case("now") {
        return Ok(now());
    }
    let (local, zone) = split_zone(text).ok_or_else(|| {
        bad_input!(
            "`{}` is not a time with its zone; write it like \"2026-12-01 23:59 +01:00\", \
             \"2026-12-01 23:59 Europe/Berlin\" or 2026-12-01T22:59Z",
            printable(text)
        )
    })?;
    let moment = zone.to_ambiguous_timestamp(local).unambiguous().map_err(|_| {
        bad_input!(
            "the clocks change around `{}`; give its offset, such as +01:00, in place of the zone",
            printable(text)
        )
    })?;
    Ok(moment.as_second())
}

fn split_zone(text: &str) -> Option<(DateTime, TimeZone)> {
    let (date, rest) = text.split_once(['T', 't', ' '])?;
    let rest = rest.trim_start();
    let (clock, zone) = rest.split_at(rest.find(|it: char| !matches!(it, '0'..='9' | ':' | '.'))?);
    let zone = zone.trim().to_ascii_uppercase();
    let zone = match zone.strip_prefix("UTC").unwrap_or(&zone) {
        "" | "Z" => TimeZone::UTC,
        // People write +5:30 and -5, where the standard has two digits for the hour.
        offset if offset.starts_with(['+', '-']) && offset.split(':').next()?.len() == 2 => {
            let (sign, digits) = offset.split_at(1);
            DateTimeParser::new().parse_time_zone(format!("{sign}0{digits}")).ok()?
        }
        // An abbreviation such as EST means different zones to different people, and ignores
        // summer time, so only offsets and names with a region are taken.
        zone if zone.starts_with(['+', '-']) || zone.contains('/') => {
            DateTimeParser::new().parse_time_zone(zone).ok()?
        }
        _ => return None,
    };
    Some((format!("{date}T{clock}").parse().ok()?, zone))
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
            "2026-12-01 17:59 -5",
            "2026-12-01 23:59 Europe/Berlin",
        ] {
            assert_eq!(format_time(parse_time(text).unwrap()), "2026-12-01T22:59:00Z", "{text}");
        }
        for text in [
            "2026-12-01 23:59",
            "2026-12-01",
            "2026-13-01 10:00Z",
            "2026-12-01 10:00+é00",
            "2026-12-01 10:00 EST",
            "2026-10-25 02:30 Europe/Berlin",
            "",
        ] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }
}
