//! Every route, and who may use it.

use std::sync::Arc;

use hyper::Method;

use crate::{
    api::{bots, challenges, games, organiser, play, private, roster, session, standings, uploads},
    http::{Answer, Call},
    page,
    site::Site,
};
use Access::{Anyone, Organiser, SignedIn, Student};
use Kind::{Asset, Costly, Plain, Sheet, Upload};

#[derive(Clone, Copy)]
pub enum Access {
    Anyone,
    SignedIn,
    Student,
    Organiser,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A part of the page. It needs no thread.
    Asset,
    Plain,
    /// Only a few of these run at once.
    Costly,
    /// Its body is a CSV file.
    Sheet,
    /// Its body is a bot, and an upload key will do in place of a token.
    Upload,
}

type Handler = fn(&Arc<Site>, &Call) -> Answer;

pub struct Route {
    pub method: Method,
    pub path: &'static str,
    pub access: Access,
    pub kind: Kind,
    pub handler: Handler,
}

impl Route {
    /// A last part in braces stands for any one part.
    pub fn has_path(&self, path: &str) -> bool {
        match self.path.split_once('{') {
            Some((start, _)) => {
                path.strip_prefix(start).is_some_and(|last| !last.is_empty() && !last.contains('/'))
            }
            None => self.path == path,
        }
    }

    /// hyper leaves the body out of the answer to `HEAD`.
    pub fn takes(&self, method: &Method) -> bool {
        self.method == method || (self.method == Method::GET && method == Method::HEAD)
    }
}

const fn get(path: &'static str, access: Access, kind: Kind, handler: Handler) -> Route {
    Route { method: Method::GET, path, access, kind, handler }
}

const fn post(path: &'static str, access: Access, kind: Kind, handler: Handler) -> Route {
    Route { method: Method::POST, path, access, kind, handler }
}

const fn put(path: &'static str, access: Access, kind: Kind, handler: Handler) -> Route {
    Route { method: Method::PUT, path, access, kind, handler }
}

pub static ROUTES: &[Route] = &[
    get("/", Anyone, Asset, page::html),
    get("/site.js", Anyone, Asset, page::script),
    get("/site.css", Anyone, Asset, page::style),
    post("/sign-in", SignedIn, Plain, session::sign_in),
    post("/sign-out", Anyone, Plain, session::sign_out),
    put("/upload/{file}", Student, Upload, uploads::upload),
    get("/api/me", Anyone, Plain, session::me),
    get("/api/standings", Anyone, Plain, standings::standings),
    get("/api/head-to-head", Anyone, Plain, standings::head_to_head),
    get("/api/bot", Anyone, Plain, bots::bot),
    get("/api/games", Anyone, Costly, games::list),
    get("/api/game", Anyone, Costly, games::replay),
    get("/api/uploads", Student, Plain, uploads::progress),
    // The handlers of these three admit only the bot's authors and the organiser.
    get("/api/versions", SignedIn, Plain, private::versions),
    get("/api/version", SignedIn, Plain, private::version),
    get("/api/coach", SignedIn, Costly, private::coach),
    get("/api/challenges", Student, Plain, challenges::list),
    post("/api/challenges", Student, Plain, challenges::start),
    get("/api/table", SignedIn, Plain, play::view),
    post("/api/table", SignedIn, Plain, play::start),
    post("/api/table/answer", SignedIn, Plain, play::answer),
    post("/api/table/leave", SignedIn, Plain, play::leave),
    get("/api/table/replay", SignedIn, Costly, play::replay),
    get("/api/organiser", Organiser, Plain, organiser::overview),
    post("/api/settings", Organiser, Plain, organiser::change_settings),
    post("/api/remove", Organiser, Plain, organiser::remove),
    post("/api/restore", Organiser, Plain, organiser::restore),
    post("/api/marks", Organiser, Costly, organiser::marks),
    post("/api/roster", Organiser, Sheet, roster::load),
    post("/api/links", Organiser, Plain, roster::links_for_all),
    post("/api/link", Organiser, Plain, roster::link_for_one),
    post("/api/revoke", Organiser, Plain, roster::revoke),
];

/// The method and path of each route.
pub fn all_routes() -> Vec<String> {
    ROUTES.iter().map(|route| format!("{} {}", route.method, route.path)).collect()
}
