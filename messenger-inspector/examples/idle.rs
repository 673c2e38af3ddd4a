//! What the inspector adds to the arena's frames while no page is open. Count the instructions in `play` with each of
//! the arguments `without`, `unopened` and `closed`:
//!
//! `valgrind --tool=callgrind --toggle-collect=idle::play target/debug/examples/idle unopened`

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;
use std::{env, thread};

use arena::Game;
use messenger_inspector::Inspector;

const FRAME: Duration = Duration::from_millis(17);

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(7);
    let inspector = match env::args().nth(1).as_deref() {
        Some("without") => None,
        Some("unopened") => Some(Inspector::start()?),
        Some("closed") => Some(visited(&mut game)?),
        _ => return Err("usage: idle without|unopened|closed".into()),
    };
    // The inspector is dropped here, outside what is counted.
    play(&mut game, &mut { inspector });
    Ok(())
}

/// An inspector whose page has asked once, and then fallen silent.
fn visited(game: &mut Game) -> Result<Inspector, Box<dyn Error>> {
    let (mut inspector, body) = (Inspector::start()?, r#"{"do":"look"}"#);
    let (host, path) = inspector.url().trim_start_matches("http://").split_once('/').ok_or("the URL has no path")?;
    let mut page = TcpStream::connect(host)?;
    write!(page, "POST /{path}command HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{body}", body.len())?;
    for is_watched in [true, false] {
        while inspector.frame(&mut game.messenger) && inspector.is_watched() != is_watched {
            thread::sleep(FRAME);
        }
    }
    Ok(inspector)
}

#[inline(never)]
fn play(game: &mut Game, inspector: &mut Option<Inspector>) {
    for _ in 0..600 {
        if inspector.as_mut().is_none_or(|inspector| inspector.frame(&mut game.messenger)) {
            game.update(FRAME);
        }
        black_box(game.paint());
    }
}
