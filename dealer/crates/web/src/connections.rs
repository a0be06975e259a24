//! Accepts connections and hands their requests to the router, until the monitor is cancelled or
//! the site is outdated.
//!
//! `axum::serve` is not used, because it can limit neither the number of connections nor the time
//! that a slow client may take.

use std::{
    net::{self, SocketAddr},
    pin::pin,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use axum::Router;
use dealer_common::{Context, Result};
use hyper::{
    Request,
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use crate::{
    guards::LocalAddress,
    limits::{self, Slots},
    router::router,
    site::Site,
};

/// How often the loop checks whether the site has been told to stop.
const TICK: Duration = Duration::from_millis(50);
/// Handlers wait for the database, so each runs on a thread. Further requests queue.
const HANDLER_THREADS: usize = 24;

pub fn serve(site: &Arc<Site>, listener: &net::TcpListener) -> Result<()> {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    let runtime = builder.enable_all().max_blocking_threads(HANDLER_THREADS).build();
    let runtime = runtime.context("cannot start the site")?;
    let served = runtime.block_on(accept(site, listener.try_clone()?));
    runtime.shutdown_timeout(TICK);
    served
}

async fn accept(site: &Arc<Site>, listener: net::TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let connections = Slots::new(limits::MAX_CONNECTIONS, limits::MAX_CONNECTIONS);
    let router = router(site);
    while !site.is_outdated.load(Ordering::Relaxed) {
        site.monitor.check_cancelled()?;
        match timeout(TICK, listener.accept()).await {
            Ok(Ok((stream, _))) => {
                let (Some(slot), Ok(local)) = (connections.take(""), stream.local_addr()) else {
                    continue;
                };
                let router = router.clone();
                tokio::spawn(async move {
                    let mut stream = stream;
                    serve_connection(&mut stream, local, router).await;
                    linger(stream).await;
                    drop(slot);
                });
            }
            Ok(Err(error)) => {
                site.record_host_error(format!("cannot accept a connection: {error}"));
                sleep(TICK).await;
            }
            Err(_) => {}
        }
    }
    Ok(())
}

/// Reads what the client is still sending, until it closes the connection. A refused upload is not
/// read, and closing on unread data resets the connection, so that a proxy would lose the reply.
async fn linger(mut stream: TcpStream) {
    let _ = stream.shutdown().await;
    let mut rest = stream.take(limits::MAX_UPLOAD_BYTES);
    let _ = timeout(limits::LINGER, io::copy(&mut rest, &mut io::sink())).await;
}

async fn serve_connection(stream: &mut TcpStream, local: SocketAddr, router: Router) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(LocalAddress(local));
        router.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(limits::HEADER_TIMEOUT)
            .max_buf_size(limits::MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service)
    );
    // A client that stops reading would otherwise keep its connection for good.
    if timeout(limits::CONNECTION_LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(limits::CONNECTION_LIFETIME, connection).await;
    }
}
