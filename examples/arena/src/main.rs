//! The window: it passes keys to the game, and shows the shapes that come back.

use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use arena::Session;
use arena::paint::{self, Form, SCREEN, Shape};
use arena::ui::{KeyPressed, KeyReleased};
use macroquad::prelude::*;
use messenger::Messenger;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");
const USAGE: &str = "usage: arena [--play FILE] [--inspect]";

/// After a stall the fight goes on from where it was, instead of catching up unseen.
const LONGEST_FRAME: Duration = Duration::from_millis(100);

/// Says, once a frame, whether the game is to go on.
type Gate = Box<dyn FnMut(&mut Messenger) -> bool>;

fn main() -> ExitCode {
    match start() {
        Ok((session, gate)) => {
            macroquad::Window::from_config(window(), play(session, gate));
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn start() -> Result<(Session, Gate), String> {
    let seed = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    let mut session = Session::new(seed, Path::new(FOLDER))?;
    let mut gate: Gate = Box::new(|_| true);
    let mut arguments = env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--play") => session.play(arguments.next().ok_or(USAGE)?.as_ref())?,
            Some("--inspect") => gate = inspect()?,
            _ => return Err(USAGE.to_owned()),
        }
    }
    Ok((session, gate))
}

#[cfg(feature = "inspect")]
fn inspect() -> Result<Gate, String> {
    let mut inspector = messenger_inspector::Inspector::start().map_err(|error| error.to_string())?;
    Ok(Box::new(move |messenger| inspector.frame(messenger)))
}

#[cfg(not(feature = "inspect"))]
fn inspect() -> Result<Gate, String> {
    Err("`--inspect` needs `cargo run --features inspect`".to_owned())
}

fn window() -> Conf {
    let (window_width, window_height) = (SCREEN.x as i32, SCREEN.y as i32);
    Conf { window_title: "Arena".to_owned(), window_width, window_height, sample_count: 4, ..Conf::default() }
}

async fn play(mut session: Session, mut gate: Gate) {
    loop {
        for key in get_keys_pressed() {
            session.game.messenger.broadcast(KeyPressed { key: format!("{key:?}") });
        }
        // A key may have been let go and pressed again within one frame.
        for key in get_keys_released().into_iter().filter(|&key| !is_key_down(key)) {
            session.game.messenger.broadcast(KeyReleased { key: format!("{key:?}") });
        }
        if gate(&mut session.game.messenger) {
            session.update(Duration::from_secs_f32(get_frame_time()).min(LONGEST_FRAME));
        }

        set_camera(&camera());
        clear_background(color(paint::Color::NIGHT));
        session.game.paint().iter().for_each(draw);
        next_frame().await;
    }
}

/// Shows all of the game, in the middle of a window of any shape.
fn camera() -> Camera2D {
    let window = vec2(screen_width(), screen_height());
    Camera2D { target: SCREEN / 2.0, zoom: 2.0 * (window / SCREEN).min_element() / window, ..Camera2D::default() }
}

fn color(color: paint::Color) -> Color {
    Color::from_hex(color.rgb).with_alpha(color.alpha)
}

fn draw(shape: &Shape) {
    let (Vec2 { x, y }, color) = (shape.at, color(shape.color));
    match shape.form {
        Form::Polygon { sides, radius, turn } => draw_poly(x, y, sides, radius, turn.to_degrees(), color),
        Form::Arc { inner, outer, start, angle } => {
            draw_arc(x, y, 48, inner, start.to_degrees(), outer - inner, angle.to_degrees(), color);
        }
        Form::Line { span, width } => draw_line(x, y, x + span.x, y + span.y, width, color),
        Form::Rectangle { size } => draw_rectangle(x, y, size.x, size.y, color),
        Form::Text { ref text, size, is_centred } => {
            let indent = if is_centred { measure_text(text, None, size, 1.0).width / 2.0 } else { 0.0 };
            draw_text(text, (x - indent).round(), y.round(), size.into(), color);
        }
    }
}
