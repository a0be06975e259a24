//! The middleware that checks where a request comes from and who sent it, before its body is read.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    middleware::Next,
    response::{IntoResponse, Response},
};

use crate::{
    accounts::Visitor,
    refusal::{HostError, Refusal},
    site::Site,
    user::User,
};

/// The site's own end of a request's connection.
#[derive(Clone, Copy)]
pub struct LocalAddress(pub SocketAddr);

/// The host and port that a request was sent to, which are known to be the site's own.
#[derive(Clone)]
pub struct Authority(String);

pub async fn check_host(
    State(site): State<Arc<Site>>,
    Extension(LocalAddress(local)): Extension<LocalAddress>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let authority = site.address.check_host(request.headers(), local)?;
    request.extensions_mut().insert(Authority(authority));
    Ok(next.run(request).await)
}

/// Refuses requests from other sites' pages, and makes the [`User`] available to the extractors.
/// If the handler fails because of the host, this records the cause and tells it only to the organiser.
pub async fn identify_user(
    State(site): State<Arc<Site>>,
    Extension(Authority(authority)): Extension<Authority>,
    mut request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    site.address.check_origin(request.headers(), &authority)?;
    let user = User::identify(&site, request.method(), request.headers(), &authority)?;
    let is_organiser = matches!(user.visitor, Visitor::Organiser);
    request.extensions_mut().insert(user);

    let mut response = next.run(request).await;
    if let Some(HostError(cause)) = response.extensions_mut().remove() {
        if is_organiser {
            let text = format!("This was not done: {cause}");
            response = Refusal::new(response.status(), text).into_response();
        }
        site.record_host_error(cause);
    }
    Ok(response)
}
