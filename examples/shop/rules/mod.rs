//! What happens in the shop. No rule imports another, or any of the extras.

pub mod breakages;
pub mod customers;
pub mod deliveries;
