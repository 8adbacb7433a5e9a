//! The MoteFX particle simulator: plays an effect and produces draw data, with no GPU, UI or file access.
