//! The way of every request: its route, the guards, then its body, and only then its handler.

use std::{net::SocketAddr, sync::Arc};

use bytesize::ByteSize;
use http_body_util::BodyExt;
use hyper::{
    HeaderMap, Method, Request, StatusCode,
    body::{Body, Incoming},
    header,
    http::request::Parts,
};
use percent_encoding::percent_decode_str;
use tokio::{task::spawn_blocking, time::timeout};

use super::{Answer, Call, Refusal, Reply};
use crate::{
    accounts::Visitor,
    api::uploads,
    limits::{self, Slot, Slots},
    routes::{Access, Kind, ROUTES, Route},
    site::Site,
};

/// The page's script sends it. Another site's page cannot, without a permission that is never given.
const SCRIPT_HEADER: &str = "x-requested-with";

/// `local` is this end of the request's connection.
pub async fn dispatch(site: Arc<Site>, local: SocketAddr, request: Request<Incoming>) -> Reply {
    let (path, method) = (request.uri().path(), request.method());
    let Some(route) = ROUTES.iter().find(|route| route.has_path(path) && route.takes(method))
    else {
        return no_route(path);
    };
    let mut is_organiser = false;
    let answer = handle(site.clone(), route, local, request, &mut is_organiser).await;
    let refuse = |mut refusal: Refusal| {
        if let Some(cause) = refusal.trouble.take() {
            if is_organiser {
                refusal.text = format!("This was not done: {cause}");
            }
            site.note_trouble(cause);
        }
        refusal.into_reply()
    };
    answer.unwrap_or_else(refuse)
}

fn no_route(path: &str) -> Reply {
    let routes = ROUTES.iter().filter(|route| route.has_path(path));
    let methods: Vec<&str> = routes.map(|route| route.method.as_str()).collect();
    if methods.is_empty() {
        return Refusal::missing("There is no such page. The site starts at /.").into_reply();
    }
    let advice =
        "That address takes another method. To upload, use the curl line on the page `My bot`.";
    let reply = Refusal::new(StatusCode::METHOD_NOT_ALLOWED, advice).into_reply();
    reply.with(header::ALLOW, &methods.join(",").replace("GET", "GET,HEAD"))
}

async fn handle(
    site: Arc<Site>,
    route: &'static Route,
    local: SocketAddr,
    request: Request<Incoming>,
    is_organiser: &mut bool,
) -> Answer {
    let (head, body) = request.into_parts();
    let mut call = admit(&site, route, local, &head)?;
    *is_organiser = matches!(call.visitor, Visitor::Organiser);
    let mut slot = None;
    match route.kind {
        Kind::Upload => {
            slot = Some(take_slot(&site.transfers, &call)?);
            let site = site.clone();
            let (checked, limit) = in_thread(move || {
                uploads::check_allowed(&site, &call)?;
                Ok((call, site.ladder.settings()?.upload_bytes))
            })
            .await?;
            call = Call { file: read(body, limit).await?, ..checked };
        }
        Kind::Sheet => call.file = read(body, limits::SHEET_BYTES).await?,
        _ => call.add_fields(&read(body, limits::FORM_BYTES).await?),
    }
    if route.kind == Kind::Asset {
        return (route.handler)(&site, &call);
    }
    // This comes after the body, so that a slow client holds none.
    if route.kind == Kind::Costly {
        slot = Some(take_slot(&site.costly_requests, &call)?);
    }
    in_thread(move || {
        // It is held until the work ends, even if the client leaves.
        let _slot = slot;
        (route.handler)(&site, &call)
    })
    .await
}

async fn in_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    spawn_blocking(work).await.map_err(|error| Refusal::trouble(error.to_string()))?
}

/// Checks where the request comes from, and whether its sender may use the route.
fn admit(site: &Site, route: &Route, local: SocketAddr, head: &Parts) -> Result<Call, Refusal> {
    let headers = &head.headers;
    let authority = site.address.check_host(headers, local)?;
    // A link from anywhere may open the page, which is the same for everyone.
    if route.kind != Kind::Asset {
        site.address.check_origin(headers, &authority)?;
    }
    let accounts = &site.accounts;
    let bearer = bearer_token(headers);
    let is_change = route.method != Method::GET;
    let cookie = cookie(headers, &accounts.cookie_name);
    if is_change && bearer.is_none() && cookie.is_some() && !headers.contains_key(SCRIPT_HEADER) {
        let advice = "This request did not come from the site's own page. Reload it and try again.";
        return Err(Refusal::new(StatusCode::FORBIDDEN, advice));
    }
    let given = bearer.or(cookie);
    let signed_in = given.and_then(|token| accounts.holder_of_link(token));
    let token = given.filter(|_| signed_in.is_some()).map(str::to_owned);
    let uploader = || accounts.holder_of_upload_key(bearer.filter(|_| route.kind == Kind::Upload)?);
    let visitor = signed_in.or_else(uploader).unwrap_or(Visitor::Nobody);

    let origin = headers.get(header::ORIGIN);
    let mut call = Call {
        visitor,
        token,
        base: site.address.base(&authority),
        is_over_tls: origin.is_some_and(|it| it.as_bytes().starts_with(b"https:")),
        fields: Vec::new(),
        file: Vec::new(),
    };
    check_access(route.access, &call, given.is_some())?;
    if is_change
        && !matches!(call.visitor, Visitor::Nobody)
        && !site.change_rate.allow(&call.visitor.key())
    {
        return Err(Refusal::too_many("That is too many requests. Wait a minute, and try again."));
    }
    call.add_fields(head.uri.query().unwrap_or_default().as_bytes());
    if route.kind == Kind::Upload {
        let last = head.uri.path().rsplit('/').next().unwrap_or_default();
        call.fields.push(("file".into(), percent_decode_str(last).decode_utf8_lossy().into()));
    }
    Ok(call)
}

fn check_access(access: Access, call: &Call, has_token: bool) -> Result<(), Refusal> {
    let advice = match has_token {
        true => {
            "That sign-in link or key is incomplete, or has been revoked. Ask the organiser for a new link."
        }
        false => "You are not signed in. Open the personal link that the organiser gave you.",
    };
    match (access, &call.visitor) {
        (Access::Anyone, _) => Ok(()),
        (_, Visitor::Nobody) => Err(Refusal::new(StatusCode::UNAUTHORIZED, advice)),
        (Access::SignedIn, _) | (Access::Organiser, Visitor::Organiser) => Ok(()),
        (Access::Student, _) => call.student().map(drop),
        (Access::Organiser, _) => {
            Err(Refusal::new(StatusCode::FORBIDDEN, "Only the organiser may do that."))
        }
    }
}

fn take_slot(slots: &Slots, call: &Call) -> Result<Slot, Refusal> {
    let advice = "The site is busy with other requests of this kind. Try again in a few seconds.";
    let busy = || Refusal::new(StatusCode::SERVICE_UNAVAILABLE, advice);
    slots.take(&call.visitor.key()).ok_or_else(busy)
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    // Another program on this host may have set a cookie that is not ASCII.
    let lines = headers.get_all(header::COOKIE).iter();
    let pairs = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b';'));
    let mut pairs = pairs.filter_map(|pair| str::from_utf8(pair).ok()?.trim().split_once('='));
    pairs.find(|pair| pair.0 == name).map(|pair| pair.1)
}

/// A body that declares more than `limit` bytes is refused before any of it is read.
async fn read(mut body: Incoming, limit: u64) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        let limit = ByteSize(limit);
        let advice = format!("That is over the limit of {limit}. Leave out what is not needed.");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, advice)
    };
    if body.size_hint().lower() > limit {
        return Err(too_large());
    }
    let cut_off = |status| Refusal::new(status, "The file did not arrive whole. Send it again.");
    let collect = async {
        let mut bytes = Vec::new();
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| cut_off(StatusCode::BAD_REQUEST))?;
            bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
            if bytes.len() as u64 > limit {
                return Err(too_large());
            }
        }
        Ok(bytes)
    };
    timeout(limits::BODY_TIME, collect).await.map_err(|_| cut_off(StatusCode::REQUEST_TIMEOUT))?
}
