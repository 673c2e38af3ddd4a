//! Buffered `Messages`, which systems read in bulk. They keep no order across types.

use bevy_ecs::prelude::*;
use seq_macro::seq;

use super::{Counter, total};
use crate::workload::{Payload, QUEUED_TYPES, Round, Size, Workload, payloads, sending, with_kind};

#[derive(Message)]
struct Order<const TYPE: usize>(Payload);

type Writers<'w> = seq!(TYPE in 0..8 { (#(MessageWriter<'w, Order<TYPE>>,)*) });

pub fn enter(workload: Workload, size: Size) -> Option<Round> {
    let Workload::Queue { listeners } = workload else {
        return None;
    };
    let mut world = World::new();
    let mut frame = Schedule::default();
    let write = move |mut writers: Writers| {
        for payload in payloads(size.items / QUEUED_TYPES) {
            seq!(TYPE in 0..8 { writers.TYPE.write(Order(payload)); });
        }
    };
    frame.add_systems(write.in_set(Writing));
    seq!(TYPE in 0..8 {
        world.init_resource::<Messages<Order<TYPE>>>();
        frame.add_systems(swap_buffers::<TYPE>.before(Writing));
    });
    for kind in 0..listeners {
        with_kind!(KIND = kind, below 4 => {
            world.spawn(Counter::<KIND>(0));
            seq!(TYPE in 0..8 { frame.add_systems(read::<KIND, TYPE>.after(Writing)); });
        });
    }
    Some(sending::repeat(
        size.passes(),
        (world, frame),
        |(world, frame), _| frame.run(world),
        |(world, _)| total(world),
    ))
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
struct Writing;

fn swap_buffers<const TYPE: usize>(mut orders: ResMut<Messages<Order<TYPE>>>) {
    orders.update();
}

fn read<const KIND: usize, const TYPE: usize>(
    mut orders: MessageReader<Order<TYPE>>,
    mut counter: Single<&mut Counter<KIND>>,
) {
    for order in orders.read() {
        counter.0 += order.0.score::<KIND, TYPE>();
    }
}
