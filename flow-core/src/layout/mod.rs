//! Where cards stand when the file does not say.
