//! Runs random programs on the library and on a plain model of its rules, and demands equal logs.
//!
//! `generate` makes a `program`. The `interpreter` runs it on the `library` and on the `rules`, and the `census` counts
//! what it reached. `MODEL_PROGRAMS` says how many to run, and `MODEL_SEED` which; `.ci/model` runs a million.

mod cast;
mod census;
mod generate;
mod interpreter;
mod library;
mod log;
mod program;
mod rules;

use std::env;
use std::rc::Rc;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestCaseError, TestError, TestRunner};

use crate::census::{Census, Counted, Place};
use crate::interpreter::Interpreter;
use crate::library::Library;
use crate::log::{Code, Entry, Loss, Outcome};
use crate::program::*;
use crate::rules::{Model, Occasion};

/// How many times each operation and occasion must come up.
const OFTEN: u64 = 10;

#[test]
fn the_library_and_the_model_keep_equal_logs() {
    run(generate::program(false), &expected());
}

#[test]
#[cfg(feature = "serde")]
fn they_keep_equal_logs_through_saving_and_restoring() {
    let names = [SavingStep::NAMES, rules::SavingOccasion::NAMES].concat();
    run(generate::program(true), &names.into_iter().map(|name| (Place::Anywhere, name)).collect::<Vec<_>>());
}

/// Compares the logs of random programs, which must reach all that is `expected`.
fn run(program: impl Strategy<Value = Program>, expected: &[(Place, &'static str)]) {
    let (programs, seed) = (setting("MODEL_PROGRAMS", 2_000), setting("MODEL_SEED", 1));
    let mut runner = TestRunner::new(Config {
        cases: programs,
        rng_seed: RngSeed::Fixed(seed.into()),
        // The default is far slower in a debug build.
        rng_algorithm: RngAlgorithm::XorShift,
        max_shrink_iters: 50_000,
        failure_persistence: None,
        ..Config::default()
    });
    library::hush_refusals();
    let census = Rc::new(Census::default());
    match runner.run(&program, |program| compare(program, &census).map_err(TestCaseError::fail)) {
        Ok(()) => println!("{census}{programs} programs from seed {seed} kept equal logs"),
        Err(TestError::Fail(difference, program)) => {
            panic!("with MODEL_SEED={seed}\n{}{difference}", listing(&program))
        }
        Err(aborted) => panic!("{aborted}"),
    }
    let rare: Vec<_> = expected.iter().filter(|&&(place, name)| census.total(place, name) < OFTEN).collect();
    assert!(rare.is_empty(), "{programs} programs reached these fewer than {OFTEN} times: {rare:?}");
}

/// All that the programs must reach, saving apart.
fn expected() -> Vec<(Place, &'static str)> {
    let mut anywhere = [Step::NAMES, HandlerCall::NAMES, When::NAMES, Owner::NAMES, Selection::NAMES].concat();
    anywhere.extend([Stage::NAMES, Action::NAMES, TaskStep::NAMES, Cause::NAMES, Reach::NAMES, Loss::NAMES].concat());
    anywhere.extend([Entry::NAMES, Code::NAMES, Outcome::NAMES, Occasion::NAMES].concat());
    anywhere.retain(|&name| name != Step::Saving(SavingStep::Save).name());
    let shared = [Call::NAMES, ListenerCall::NAMES, QueueCall::NAMES, TimeCall::NAMES].concat();
    let shared = shared.into_iter().flat_map(|name| [(Place::GameLoop, name), (Place::Handler, name)]);
    anywhere.into_iter().map(|name| (Place::Anywhere, name)).chain(shared).collect()
}

fn setting(name: &str, default: u32) -> u32 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|error| panic!("{name}={text}: {error}")))
}

/// Gives the first difference between the logs, after the entries that led to it.
fn compare(program: Program, census: &Rc<Census>) -> Result<(), String> {
    let program = Rc::new(program);
    let library = Interpreter::run(&program, Library::start);
    let model = Interpreter::run(&program, |interpreter| Model::start(interpreter, Rc::clone(census)));
    for entry in &library {
        census.count(entry);
        match entry {
            Entry::Ran(code, _) => census.count(code),
            Entry::Resumed(_, outcome) => census.count(outcome),
            Entry::Lost { loss, .. } => census.count(loss),
            _ => {}
        }
    }
    if library == model {
        return Ok(());
    }
    let agreed = library.iter().zip(&model).take_while(|(library, model)| library == model).count();
    let before: String =
        library[agreed.saturating_sub(8)..agreed].iter().map(|it| format!("both:    {it:?}\n")).collect();
    Err(format!("{before}library: {:?}\nmodel:   {:?}", library.get(agreed), model.get(agreed)))
}

fn listing(program: &Program) -> String {
    fn lines(label: &str, items: &[impl std::fmt::Debug]) -> String {
        items.iter().enumerate().map(|(place, item)| format!("{label} {place}: {item:?}\n")).collect()
    }
    [lines("script", &program.scripts), lines("plan", &program.plans), lines("step", &program.steps)].concat()
}
