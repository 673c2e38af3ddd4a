//! Describing the undeclared things that the kernel has found.

use rustc_hash::FxHashSet;

use crate::kernel::image::Stray;
use crate::kernel::{Kernel, Persistence, Role};
use crate::save::undeclared::{Undeclared, listed};
use crate::task::runner::Runner;

pub(crate) fn undeclared(kernel: &Kernel, mut strays: Vec<Stray>) -> Vec<Undeclared> {
    let (nodes, mut seen) = (kernel.nodes(), FxHashSet::default());
    strays.retain(|&stray| match stray {
        Stray::Node(slot) => nodes.role(slot) != Role::Listener || seen.insert(Ok(nodes.kind(slot))),
        Stray::Message(route) => seen.insert(Err(route)),
    });
    listed(strays.into_iter().filter_map(|stray| describe(kernel, stray))).unwrap_or_default()
}

fn describe(kernel: &Kernel, stray: Stray) -> Option<Undeclared> {
    let (nodes, registry) = (kernel.nodes(), kernel.registry());
    let slot = match stray {
        Stray::Message(route) => return Some(Undeclared::message(registry.message(route).info)),
        Stray::Node(slot) => slot,
    };
    let type_of = |slot| registry.listener_type(nodes.kind(slot));
    Some(match nodes.role(slot) {
        Role::Wire => match kernel.wires().body(slot)?.line() {
            Some(line) => Undeclared::wire(registry.message(kernel.wires().ends(slot)?.route).info, line),
            None => Undeclared::wiring_file(type_of(nodes.owner(slot)?).line),
        },
        Role::Task => {
            let runner: &Runner = (&**kernel.tasks().body(slot)? as &dyn std::any::Any).downcast_ref()?;
            Undeclared::task(kernel.tasks().listener(slot).map(|listener| type_of(listener).name), runner.line())
        }
        _ if type_of(slot).persistence == Persistence::Group => Undeclared::group(type_of(slot).line),
        _ => Undeclared::listener(type_of(slot).name, type_of(slot).line),
    })
}
