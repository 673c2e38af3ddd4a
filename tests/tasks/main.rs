//! Tasks: actions that take time.

#[path = "../common/mod.rs"]
mod common;

mod children;
mod endings;
mod foreign;
mod hearing;
mod joining;
mod paused_frames;
mod reuse;
mod sleeping;
mod steps;
mod tweens;
