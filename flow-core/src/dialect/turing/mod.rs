//! The turing format.
