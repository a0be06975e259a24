//! Reads a request's fields and body, within the limits on size and time.

use std::error::Error;

use axum::{
    Form,
    body::{Body, Bytes, HttpBody, to_bytes},
    extract::{FromRequest, FromRequestParts, Query, Request},
    http::{StatusCode, request::Parts},
    middleware::Next,
    response::Response,
};
use bytesize::ByteSize;
use http_body_util::LengthLimitError;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::{limits, refusal::Refusal};

/// The query of a `GET` request, or the form in the body of any other.
pub struct Fields<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Fields<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Result<Self, Refusal> {
        let form = Form::from_request(request, state).await;
        form.map(|Form(fields)| Self(fields)).map_err(|why| Refusal::bad_request(format!("{why}.")))
    }
}

/// The query of a request whose body is a file.
pub struct QueryFields<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for QueryFields<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Refusal> {
        let query = Query::try_from_uri(&parts.uri);
        query
            .map(|Query(fields)| Self(fields))
            .map_err(|why| Refusal::bad_request(format!("{why}.")))
    }
}

/// Middleware that receives a small body before the handler starts, so that a slow client holds up
/// nothing but its own connection.
pub async fn limit_form(request: Request, next: Next) -> Result<Response, Refusal> {
    let (parts, body) = request.into_parts();
    let body = read_body(body, limits::MAX_FORM_BYTES).await?;
    Ok(next.run(Request::from_parts(parts, body.into())).await)
}

/// A body that declares more than `limit` bytes is refused before any of it is read.
pub async fn read_body(body: Body, limit: u64) -> Result<Bytes, Refusal> {
    let too_large = || {
        let limit = ByteSize(limit);
        let advice = format!("That is over the limit of {limit}. Leave out what is not needed.");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, advice)
    };
    if body.size_hint().lower() > limit {
        return Err(too_large());
    }
    let cut_off = |status| Refusal::new(status, "The file did not arrive whole. Send it again.");
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    let received = timeout(limits::BODY_TIMEOUT, to_bytes(body, limit)).await;
    received.map_err(|_| cut_off(StatusCode::REQUEST_TIMEOUT))?.map_err(|error| {
        match error.source().is_some_and(|cause| cause.is::<LengthLimitError>()) {
            true => too_large(),
            false => cut_off(StatusCode::BAD_REQUEST),
        }
    })
}
