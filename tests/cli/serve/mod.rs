//! `caddie serve`, on loopback, as its entrants and its host use it.

mod api;
mod browser;
mod hosting;
mod pages;
pub mod server;
mod webdriver;
