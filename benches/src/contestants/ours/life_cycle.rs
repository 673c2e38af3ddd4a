//! Times one phase in the lives of a population, to see how its cost grows with their number.

use messenger::Messenger;

use super::listeners::total;
use super::population::{Listeners, Population, Tasks, Timers, Wires};
use crate::workload::{Item, Phase, Round, Size, random};

pub fn life_cycle(size: Size, item: Item, phase: Phase) -> Round {
    match item {
        Item::Listener => generations::<Listeners>(size, phase),
        Item::Wire => generations::<Wires>(size, phase),
        Item::Timer => generations::<Timers>(size, phase),
        Item::Task => generations::<Tasks>(size, phase),
    }
}

/// A smaller population lives more generations, so the work and the checksum are the same.
fn generations<P: Population>(size: Size, phase: Phase) -> Round {
    let mut messenger = Messenger::new();
    let population = P::prepare(&mut messenger, size.items);
    let mut handles = Vec::with_capacity(size.items);
    let mut random = random();
    Box::new(move |watch| {
        let messenger = &mut messenger;
        let (mut delivered, mut ended) = (0, 0);
        for _ in 0..size.passes() {
            watch.time_if(phase == Phase::Create, || {
                handles.extend((0..size.items).map(|index| population.create(messenger, index)));
                P::pass_frame(messenger);
            });
            // Only in its own row, since it uses up timers and tasks.
            if phase == Phase::Deliver {
                let before = total(messenger);
                watch.time(|| population.deliver(messenger));
                delivered += total(messenger) - before;
            }
            random.shuffle(&mut handles);
            watch.time_if(phase == Phase::End, || {
                for item in handles.drain(..) {
                    ended += u64::from(P::end(messenger, item));
                }
                P::pass_frame(messenger);
            });
        }
        if phase == Phase::Deliver { delivered } else { ended }
    })
}
