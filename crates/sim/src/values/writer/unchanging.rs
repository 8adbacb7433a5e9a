//! Values that never change, which a frame need not write and a kernel need not ask for.

use super::{Curve, Writer};

impl Writer<'_> {
    /// Members of the values that no frame has to write if they are `constant`, which is alike in every instance for
    /// as long as the program plays. The first walk then puts them among the kernel's constants.
    #[inline]
    pub fn constant_if(&mut self, constant: bool, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        if !constant {
            write(self);
        } else if self.declarations.is_some() {
            self.swap_constants();
            write(self).swap_constants();
        }
        self
    }

    #[inline]
    pub fn constant(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.constant_if(true, write)
    }

    #[cold]
    fn swap_constants(&mut self) {
        if let Some(own) = &mut self.declarations {
            std::mem::swap(&mut own.members, &mut own.constants);
            std::mem::swap(&mut self.words, &mut own.constant_words);
            std::mem::swap(&mut self.rows, &mut own.constant_rows);
        }
    }

    /// Lets a specialised kernel have `literal` for the value at this path from the present struct, if it `holds`. It
    /// must then be so for as long as the program plays.
    #[inline]
    pub fn fix(&mut self, holds: bool, path: &[&str], literal: &str) -> &mut Self {
        if let Some(declarations) = self.declarations.as_mut().filter(|_| holds) {
            declarations.fix(path, literal);
        }
        self
    }

    /// Lets it know how many ramps the curve with this name has, and whether they are straight.
    #[inline]
    pub fn fix_curve(&mut self, name: &str, curve: &Curve) -> &mut Self {
        if self.is_specialised() {
            for (side, ramps) in [("low", &curve.min)].into_iter().chain(curve.max.iter().map(|max| ("high", max))) {
                let are_straight = u32::from(ramps.ramps.iter().all(|ramp| !ramp.cubic));
                self.fix(true, &[name, side, "count"], &format!("{}u", ramps.ramps.len()));
                self.fix(true, &[name, side, "are_straight"], &format!("{are_straight}u"));
            }
        }
        self.fix(curve.max.is_none(), &[name, "purpose"], "0u")
    }

    /// A number that never changes, and is often 0.
    #[inline]
    pub fn amount(&mut self, name: &'static str, value: f32) -> &mut Self {
        self.number(name, value).fix(value == 0.0, &[name], "0.0")
    }

    /// A whole number that is 0 either always or never, for a feature that is not used.
    #[inline]
    pub fn option(&mut self, name: &'static str, value: Option<impl TryInto<u32>>) -> &mut Self {
        let value = value.and_then(|value| value.try_into().ok()).unwrap_or(0);
        self.whole(name, value).fix(value == 0, &[name], "0u")
    }

    /// A choice that never changes.
    #[inline]
    pub fn flag(&mut self, name: &'static str, on: bool) -> &mut Self {
        self.whole(name, on).fix(true, &[name], if on { "1u" } else { "0u" })
    }

    /// Whether this walk declares a specialised kernel.
    #[inline]
    pub fn is_specialised(&self) -> bool {
        self.declarations.as_ref().is_some_and(|declarations| declarations.is_specialised)
    }
}
