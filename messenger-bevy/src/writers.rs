//! Forwarding through Bevy's buffered messages.

use std::mem;

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;

use crate::link::{Job, Link};
use crate::post::{Address, Line, Post};

/// How far the plugin has read one type.
#[derive(Resource)]
struct Reading<M: Message> {
    cursor: MessageCursor<M>,
    /// The ids of the unread messages that the plugin wrote itself, oldest first.
    own: Vec<usize>,
    line: Line,
}

/// The types that are forwarded from Bevy's writers.
#[derive(Resource, Default)]
pub(crate) struct Writers {
    readers: Vec<fn(&mut World)>,
    is_read_this_frame: bool,
}

impl Writers {
    pub(crate) fn add<M: Message + messenger::Message + Clone>(world: &mut World, line: Line) {
        if !world.contains_resource::<Reading<M>>() {
            world.insert_resource(Reading::<M> { cursor: MessageCursor::default(), own: Vec::new(), line });
            world.get_resource_or_init::<Self>().readers.push(read::<M>);
        }
    }

    /// Queues all that has been written since the last call.
    pub(crate) fn read(world: &mut World) {
        let Some(mut writers) = world.get_resource_mut::<Self>() else { return };
        writers.is_read_this_frame = true;
        for at in 0..writers.readers.len() {
            world.resource::<Self>().readers[at](world);
        }
    }

    /// Bevy drops a message after two frames, so each frame must read, even one in which the messenger has no turn.
    pub(crate) fn end_frame(world: &mut World) {
        if world.get_resource_mut::<Self>().is_some_and(|mut writers| !mem::take(&mut writers.is_read_this_frame)) {
            Self::read(world);
            world.resource_mut::<Self>().is_read_this_frame = false;
        }
    }
}

fn read<M: Message + messenger::Message + Clone>(world: &mut World) {
    let posts: Vec<_> = world.resource_scope(|world, reading: Mut<Reading<M>>| {
        let Reading { cursor, own, line } = reading.into_inner();
        let unread = cursor.read_with_id(world.resource::<Messages<M>>());
        let theirs = unread.filter(|(_, id)| own.binary_search(&id.id).is_err());
        let posts = theirs.map(|(message, _)| Post::new(message.clone(), Address::Forwarded, line)).collect();
        own.clear();
        posts
    });
    Link::submit_all(world, posts.into_iter().map(Job::Send));
}

pub(crate) fn write<M: Message>(world: &mut World, message: M) {
    if let Some(id) = world.write_message(message)
        && let Some(mut reading) = world.get_resource_mut::<Reading<M>>()
    {
        reading.own.push(id.id);
    }
}
