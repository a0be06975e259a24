//! The target for the site's queries, forms and headers.

use std::{cell::RefCell, thread};

use dealer_common::Monitor;
use dealer_engine::{Runtime, runner::PlayOptions, trust};
use dealer_results::{LADDER_FILE, ladder::Ladder};
use dealer_web::{Options, Server};

use super::{ladders::STORED, parts, saved};
use crate::site::{Client, token_of};

/// The headers that the site's own code reads. Others, such as a wrong length, only make it wait.
const HEADERS: [&str; 7] =
    ["Authorization:", "Content-Type:", "Cookie:", "Host:", "Origin:", "Sec-Fetch-", "X-"];

/// A site in this process, for a copy of the stored ladder. That ladder has no sandbox, so the site
/// takes no uploads, and nothing that the fuzzer writes is ever run.
struct Site {
    monitor: Monitor,
    staff: Client,
    student: Client,
    /// What no reply may have: the ladder's seed and its folder.
    secrets: [String; 2],
}

thread_local! {
    /// Starting a site is slow, so it is kept until a request has changed it.
    static UNCHANGED: RefCell<Option<Site>> = const { RefCell::new(None) };
}

impl Site {
    fn start() -> Self {
        let (dir, _) = saved(LADDER_FILE, &STORED[1]);
        let ladder = Ladder::open(dir.path()).expect("a ladder");
        trust::adopt_folder(dir.path(), ladder.plan()).expect("a cache");
        ladder.change_settings(|it| it.paused = true).expect("a ladder");
        let secrets = [ladder.plan().seed.clone(), dir.path().display().to_string()];

        let monitor = Monitor::default();
        let runtime = Runtime::new(monitor.clone(), dir.path().to_owned(), None);
        let (host, play) = ("127.0.0.1".to_owned(), PlayOptions::default());
        let options = Options { host, port: 0, url: None, is_public: true, play };
        let server = Server::bind(dir.path(), &options, &runtime).expect("a free port");
        let host = server.address.trim_start_matches("http://").trim_end_matches('/').to_owned();
        let staff = Client { host, token: token_of(&server.organiser_link) };
        thread::spawn(move || {
            let _ = server.run();
            drop(dir);
        });
        let link = staff.post("/api/link", "person=1").json();
        let token = link["token"].as_str().expect("a token").to_owned();
        Self { monitor, student: Client { token, ..staff.clone() }, staff, secrets }
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.monitor.cancel();
    }
}

struct Request<'a> {
    sender: &'a str,
    /// The method and the path.
    line: &'a str,
    headers: Vec<&'a str>,
    body: &'a [u8],
}

/// Reads `SENDER METHOD PATH`, any headers, and after an empty line the body.
fn read_request(part: &[u8]) -> Option<Request<'_>> {
    let end = part.windows(2).position(|pair| pair == b"\n\n").unwrap_or(part.len());
    let head = str::from_utf8(&part[..end]).ok().filter(|head| !head.contains('\r'))?;
    let mut lines = head.lines();
    let (sender, line) = lines.next()?.split_once(' ')?;
    let headers = lines.filter(|it| HEADERS.iter().any(|name| it.starts_with(name))).collect();
    Some(Request { sender, line, headers, body: part.get(end + 2..).unwrap_or_default() })
}

/// Sends each of the [`parts`] as a request from `staff`, a `student` or anyone else. It is accepted
/// if all are valid. None may be taken for trouble on the host, or be answered with a secret.
pub fn site(input: &[u8]) -> bool {
    let Some(requests) = parts(input).take(8).map(read_request).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let (site, text) =
        (UNCHANGED.take().unwrap_or_else(Site::start), String::from_utf8_lossy(input));
    let nobody = Client { token: String::new(), ..site.staff.clone() };
    let (mut is_accepted, mut is_changed) = (true, false);
    for Request { sender, line, headers, body } in requests {
        let client = match sender {
            "staff" => &site.staff,
            "student" => &site.student,
            _ => &nobody,
        };
        // The site hangs up on some requests that are not HTTP.
        let Ok(reply) = client.try_send(line, &headers, body) else { return false };
        assert_ne!(reply.status, 500, "{line}: {}", reply.body);
        for secret in site.secrets.iter().filter(|secret| !text.contains(*secret)) {
            assert!(!reply.body.contains(secret), "{line}: {}", reply.body);
        }
        // A conflict means that the request is valid, but cannot be carried out at the moment.
        is_accepted &= [200, 409].contains(&reply.status);
        // Refused changes count towards the limit on their rate as well.
        is_changed |= reply.status == 429 || reply.status == 200 && !line.starts_with("GET ");
    }
    UNCHANGED.set((!is_changed).then_some(site));
    is_accepted
}
