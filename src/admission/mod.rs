//! The AdmissionReview envelope, in and out.

mod request;
mod response;
#[cfg(test)]
mod tests;

pub use request::{Envelope, Malformed, Request};
