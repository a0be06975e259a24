//! What a handler gives back.

use dealer_common::{Error, text::printable_lines};
use http_body_util::{Either, Full};
use hyper::{
    Response, StatusCode,
    body::Bytes,
    header::{self, HeaderName, HeaderValue},
};
use serde_json::Value;

use super::stream::Stream;

/// All at once, or piece by piece.
pub type Body = Either<Full<Bytes>, Stream>;
pub type Answer = Result<Reply, Refusal>;

pub const TEXT: &str = "text/plain; charset=utf-8";

/// Nothing but the site's own script and style is run, and no request leaves the site.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
                      img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
                      require-trusted-types-for 'script'; trusted-types 'none'";

const ALWAYS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub struct Reply(pub Response<Body>);

impl Reply {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self::of(content_type, Either::Left(Full::new(body.into())))
    }

    fn of(content_type: &'static str, body: Body) -> Self {
        let reply = Self(Response::new(body)).with(header::CONTENT_TYPE, content_type);
        ALWAYS.into_iter().fold(reply, |reply, (name, value)| reply.with(name, value))
    }

    pub fn json(value: &Value) -> Self {
        Self::encoded_json(value.to_string().into())
    }

    pub fn encoded_json(bytes: Bytes) -> Self {
        Self::new("application/json", bytes)
    }

    /// A sentence that says what has been done.
    pub fn done(text: impl Into<String>) -> Self {
        Self::new(TEXT, text.into() + "\n")
    }

    /// Text that is sent piece by piece.
    pub fn streamed(pieces: Stream) -> Self {
        // Without this header nginx holds the pieces back.
        Self::of(TEXT, Either::Right(pieces))
            .with(HeaderName::from_static("x-accel-buffering"), "no")
    }

    pub fn csv(file_name: &str, bytes: Vec<u8>) -> Self {
        let disposition = format!("attachment; filename=\"{file_name}\"");
        Self::new("text/csv; charset=utf-8", bytes).with(header::CONTENT_DISPOSITION, &disposition)
    }

    #[must_use]
    pub fn with(mut self, name: HeaderName, value: &str) -> Self {
        self.0.headers_mut().extend(HeaderValue::from_str(value).map(|value| (name, value)));
        self
    }
}

/// Why a request is not done.
#[derive(Debug)]
pub struct Refusal {
    status: StatusCode,
    /// What happened, and what to do.
    pub text: String,
    /// What went wrong on the host. It may name files, so it is for the organiser alone.
    pub trouble: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, text: impl Into<String>) -> Self {
        Self { status, text: text.into(), trouble: None }
    }

    pub fn bad(text: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, text)
    }

    pub fn missing(text: impl Into<String>) -> Self {
        Self::new(StatusCode::NOT_FOUND, text)
    }

    /// The request is sound, but the state of things forbids it.
    pub fn not_now(text: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, text)
    }

    pub fn too_many(text: impl Into<String>) -> Self {
        Self::new(StatusCode::TOO_MANY_REQUESTS, text)
    }

    pub fn trouble(cause: String) -> Self {
        let text = "The site's host is in trouble, so this was not done. Try again in a few \
                    minutes, and tell the organiser if it lasts.";
        Self { trouble: Some(cause), ..Self::new(StatusCode::INTERNAL_SERVER_ERROR, text) }
    }

    pub fn into_reply(self) -> Reply {
        let mut reply = Reply::done(printable_lines(&self.text));
        *reply.0.status_mut() = self.status;
        match self.status {
            StatusCode::UNAUTHORIZED => reply.with(header::WWW_AUTHENTICATE, "Bearer"),
            _ => reply,
        }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(why) => Self::bad(format!("That did not work: {why}.")),
            Error::Cancelled | Error::Abandoned => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "The site is stopping. Try again in a minute.",
            ),
            other => Self::trouble(other.to_string()),
        }
    }
}
