//! Accepts connections until the monitor is cancelled.

use std::{
    convert::Infallible,
    net::{self, SocketAddr},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use dealer_common::{Context, Result};
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};

use super::dispatch::dispatch;
use crate::{
    limits::{self, Slots},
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
    let listener = TcpListener::from_std(listener)?;
    let connections = Slots::new(limits::CONNECTIONS, limits::CONNECTIONS);
    loop {
        site.monitor.check_cancelled()?;
        match timeout(TICK, listener.accept()).await {
            Ok(Ok((stream, _))) => {
                let (Some(slot), Ok(local)) = (connections.take(""), stream.local_addr()) else {
                    continue;
                };
                let site = site.clone();
                tokio::spawn(async move {
                    converse(stream, local, site).await;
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

async fn converse(stream: TcpStream, local: SocketAddr, site: Arc<Site>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(move |request| {
        let reply = dispatch(site.clone(), local, request);
        async { Ok::<_, Infallible>(reply.await.0) }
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
