//! Times `messenger` beside hand-written code and other libraries, and weighs its memory.
//!
//! A [`workload`] says what is done, the [`contestants`] each do it their own way, and a [`race`]
//! interleaves them for each of the [`rows`]. Run with `--help` for the command line.

mod allocator;
mod callgrind;
mod contestants;
mod memory;
mod options;
mod race;
mod report;
mod rows;
mod stopwatch;
mod workload;

use std::error::Error;
use std::process::ExitCode;

use callgrind::Counter;
use options::{Command, Options};
use race::Race;

fn main() -> ExitCode {
    match run() {
        Ok(code) => code,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    match Command::from_env()? {
        Command::Help => print!("{}", options::USAGE),
        Command::List => list(),
        Command::Measure(options) => match Counter::find() {
            None if options.instructions => return callgrind::run_again(),
            counter => measure(&options, counter)?,
        },
    }
    Ok(ExitCode::SUCCESS)
}

fn list() {
    for row in rows::all() {
        println!("{:24} {}", row.name, row.about);
    }
    for row in memory::ROWS {
        println!("{:24} {}", row.name, row.about);
    }
}

fn measure(options: &Options, mut counter: Option<Counter>) -> Result<(), Box<dyn Error>> {
    let mut timed = rows::all();
    let mut weighed = memory::ROWS.to_vec();
    let timed_names = timed.iter().map(|row| row.name.as_str());
    let chosen = options.choose(timed_names.chain(weighed.iter().map(|row| row.name)))?;
    timed.retain(|row| chosen.contains(&row.name));
    weighed.retain(|row| chosen.contains(row.name) && !options.instructions);

    report::print_features();
    if !timed.is_empty() {
        report::print_time_header(options);
    }
    for row in &timed {
        let results = Race::new(row, options)?.run(counter.as_mut())?;
        report::print_times(row, &results, options);
    }
    if !weighed.is_empty() {
        report::print_memory_header();
    }
    for row in &weighed {
        for &count in memory::counts(options.quick) {
            report::print_memory(row, count, &(row.weigh)(count), options.quick);
        }
    }
    Ok(())
}
