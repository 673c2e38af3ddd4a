use messenger::prelude::*;

#[derive(Message)]
struct Changed<T>(T);

struct Score;

#[handler]
impl<T> OnChanged<T> for Score {
    fn _on_changed(&mut self, _: &Changed<T>, _: &mut Context) {}
}

fn main() {}
