//! The web front end. A handler reads a request, calls the live contest, and renders its result.

mod api;
mod companion;
mod connections;
mod failure;
mod guard;
mod pages;
mod server;
mod visit;

pub use companion::Inbox;
pub use server::Server;
