//! The game, played without a window.

mod bot;
mod controls;
mod desk;
mod matches;
mod menu;
mod saves;
