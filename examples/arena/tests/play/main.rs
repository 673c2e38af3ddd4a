//! The game, played without a window.

mod bot;
mod clocks;
mod controls;
mod desk;
mod matches;
mod menu;
mod rewinding;
mod rollback;
mod saves;
mod tapes;
