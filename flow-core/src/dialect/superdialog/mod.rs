//! The superdialog format.
