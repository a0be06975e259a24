//! The one page, with its script and style. Both start with those of the report.

use std::sync::Arc;

use dealer_report::html::{SHARED_SCRIPT, STYLE};

use crate::{
    http::{Answer, Call, Reply},
    site::Site,
};

/// `main.js` starts it all.
const SCRIPT: &str = concat!(
    include_str!("script/requests.js"),
    include_str!("script/live.js"),
    include_str!("script/forms.js"),
    include_str!("script/standings.js"),
    include_str!("script/history-chart.js"),
    include_str!("script/bot.js"),
    include_str!("script/games.js"),
    include_str!("script/private.js"),
    include_str!("script/challenges.js"),
    include_str!("script/my-bot.js"),
    include_str!("script/play.js"),
    include_str!("script/roster.js"),
    include_str!("script/organiser.js"),
    include_str!("script/main.js"),
);

pub fn html(_: &Arc<Site>, _: &Call) -> Answer {
    Ok(Reply::new("text/html; charset=utf-8", include_str!("index.html")))
}

pub fn script(_: &Arc<Site>, _: &Call) -> Answer {
    Ok(Reply::new("text/javascript; charset=utf-8", [SHARED_SCRIPT, SCRIPT].concat()))
}

pub fn style(_: &Arc<Site>, _: &Call) -> Answer {
    Ok(Reply::new("text/css; charset=utf-8", [STYLE, include_str!("site.css")].concat()))
}
