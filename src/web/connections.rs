//! Takes connections, and sees that none can hold a descriptor for long or use them all up.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// How long a connection may take to send a request's head, from its start or its last reply.
const IDLE_TIME: Duration = Duration::from_secs(10);

/// After this a connection gets no new request, and as long again to finish the one that it has.
/// That ends a client that does not read its replies.
const LIFETIME: Duration = Duration::from_secs(60);

/// Serves up to `most` connections at once, for ever. Others wait in the system's backlog.
pub async fn serve(mut listener: TcpListener, routes: Router, most: usize) -> Result<()> {
    let places = Arc::new(Semaphore::new(most));
    loop {
        let place = places.clone().acquire_owned().await?;
        // This pauses and tries again after an error.
        let (stream, _) = Listener::accept(&mut listener).await;
        let routes = routes.clone();
        tokio::spawn(async move {
            serve_one(stream, routes).await;
            drop(place);
        });
    }
}

/// An error here is the client's, and only ends its connection.
async fn serve_one(stream: TcpStream, routes: Router) {
    _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
    let service = TowerToHyperService::new(routes);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), service));
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(LIFETIME, connection).await;
    }
}
