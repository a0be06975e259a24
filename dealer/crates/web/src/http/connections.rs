//! Accepts connections until the monitor is cancelled.
//!
//! This drives hyper itself, since `axum::serve` limits neither connections nor slow clients.

use std::{net, pin::pin, sync::Arc, time::Duration};

use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    routing::{MethodFilter, on},
};
use dealer_common::{Context, Result};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use super::{
    Refusal,
    dispatch::{LocalAddress, dispatch},
};
use crate::{
    limits::{self, Slots},
    routes::ROUTES,
    site::Site,
};

/// How often cancellation is looked for.
const TICK: Duration = Duration::from_millis(50);
/// Handlers wait for the database, so each runs on a thread. Further requests queue.
const HANDLER_THREADS: usize = 24;

pub fn serve(site: &Arc<Site>, listener: net::TcpListener) -> Result<()> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().max_blocking_threads(HANDLER_THREADS).build();
    let runtime = runtime.context("cannot start the site")?;
    let served = runtime.block_on(accept(site, listener));
    runtime.shutdown_timeout(TICK);
    served
}

async fn accept(site: &Arc<Site>, listener: net::TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    let (listener, router) = (TcpListener::from_std(listener)?, router(site));
    let connections = Slots::new(limits::CONNECTIONS, limits::CONNECTIONS);
    loop {
        site.monitor.check_cancelled()?;
        match timeout(TICK, listener.accept()).await {
            Ok(Ok((stream, _))) => {
                let (Some(slot), Ok(local)) = (connections.take(""), stream.local_addr()) else {
                    continue;
                };
                let router = router.clone();
                tokio::spawn(async move {
                    converse(stream, LocalAddress(local), router).await;
                    drop(slot);
                });
            }
            Ok(Err(error)) => {
                site.note_trouble(format!("cannot accept a connection: {error}"));
                sleep(TICK).await;
            }
            Err(_) => {}
        }
    }
}

async fn converse(stream: TcpStream, local: LocalAddress, router: Router) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(local);
        router.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits::HEADER_TIME)
            .max_buf_size(limits::HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service)
    );
    // A client that stops reading would otherwise keep its connection for good.
    if timeout(limits::CONNECTION_TIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(limits::CONNECTION_TIME, connection).await;
    }
}

fn router(site: &Arc<Site>) -> Router {
    let mut router = Router::new();
    for route in ROUTES {
        let site = site.clone();
        let method = MethodFilter::try_from(route.method.clone()).expect("a usual method");
        let handler = move |request: Request| dispatch(site, route, request);
        router = router.route(route.path, on(method, handler));
    }
    let refuse = |status, text| move || async move { Refusal::new(status, text).into_reply().0 };
    router
        .fallback(refuse(StatusCode::NOT_FOUND, "There is no such page. The site starts at /."))
        .method_not_allowed_fallback(refuse(
            StatusCode::METHOD_NOT_ALLOWED,
            "That address takes another method. To upload, use the curl line on the page `My bot`.",
        ))
}
