//! Takes problems from the browser extension Competitive Companion, which posts each as JSON.

use std::net::{Ipv4Addr, TcpListener};

use anyhow::{Context, Result};
use axum::Router;
use axum::http::header::{CONTENT_TYPE, ORIGIN};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use tokio::sync::mpsc;

use super::connections;

const MOST_CONNECTIONS: usize = 16;

pub struct Inbox(TcpListener);

impl Inbox {
    /// Only this machine can reach it.
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        Ok(Self(listener))
    }

    pub fn port(&self) -> Result<u16> {
        Ok(self.0.local_addr()?.port())
    }

    /// Hands each problem to `take`, until that says that it was the last.
    pub fn receive(self, mut take: impl FnMut(String) -> Result<bool>) -> Result<()> {
        let (sender, mut problems) = mpsc::unbounded_channel();
        let accept = move |headers: HeaderMap, body: String| async move {
            let starts = |name, start: &[u8]| {
                headers.get(name).is_some_and(|value| value.as_bytes().starts_with(start))
            };
            // Any page that is open in the browser can post here too. An extension's origin is no site.
            if starts(ORIGIN, b"http")
                || starts(ORIGIN, b"null")
                || !starts(CONTENT_TYPE, b"application/json")
            {
                return StatusCode::FORBIDDEN;
            }
            sender.send(body).map_or(StatusCode::GONE, |()| StatusCode::OK)
        };
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(self.0) })?;
        let routes = Router::new().route("/", post(accept));
        runtime.spawn(connections::serve(listener, routes, MOST_CONNECTIONS));
        while !take(problems.blocking_recv().context("the server has stopped")?)? {}
        Ok(())
    }
}
