//! Writing a kernel's values. The walk that writes them also declares them, so that the two cannot drift apart.

mod unchanging;

use glam::Vec3;

pub use super::declarations::{Declarations, Members};
use super::ramps::Ramps;
use super::{Curve, Field, Slot};
use crate::pose::{Pose, Quat};

/// Appends values as WGSL lays out a uniform whose structs are all aligned to 16 bytes.
pub struct Writer<'a> {
    pub words: Vec<u32>,
    pub declarations: Option<Declarations>,
    /// The slots that fields are read from.
    pub slots: &'a [Slot],
    rows: u32,
    calls: usize,
    last_rows: Option<LastRows>,
}

/// See [`Writer::last_rows`].
struct LastRows {
    name: &'static str,
    room: usize,
    rows: Vec<[f32; 4]>,
}

impl Writer<'_> {
    pub fn new(words: Vec<u32>, declarations: Option<Declarations>) -> Self {
        Self { words, declarations, slots: &[], rows: 0, calls: 0, last_rows: None }
    }

    /// Goes on from what an earlier writer wrote, which took this many rows of the tables.
    pub fn resume(&mut self, words: &[u32], rows: u32) {
        self.words.extend_from_slice(words);
        self.rows += rows;
    }

    /// The rows of the tables that it has passed.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    #[inline]
    fn align(&mut self) {
        // Writing too much and cutting it off takes no loop.
        let length = self.words.len().next_multiple_of(4);
        self.words.extend_from_slice(&[0; 4]);
        self.words.truncate(length);
    }

    #[inline]
    fn put<const WORDS: usize>(&mut self, name: &'static str, kind: &str, words: &[u32; WORDS]) -> &mut Self {
        if WORDS > 1 {
            self.align();
        }
        if let Some(declarations) = &mut self.declarations {
            declarations.add_value(name, kind, self.words.len() * 4);
        }
        self.words.extend_from_slice(words);
        self
    }

    #[inline]
    pub fn whole(&mut self, name: &'static str, value: impl Into<i64>) -> &mut Self {
        self.put(name, "u32", &[value.into() as u32])
    }

    /// A time, or another whole number that may be negative. It wraps.
    #[inline]
    pub fn signed(&mut self, name: &'static str, value: impl Into<i64>) -> &mut Self {
        self.put(name, "i32", &[value.into() as u32])
    }

    /// A column, a slot or a count.
    #[inline]
    pub fn index(&mut self, name: &'static str, value: usize) -> &mut Self {
        self.put(name, "u32", &[value as u32])
    }

    #[inline]
    pub fn number(&mut self, name: &'static str, value: f32) -> &mut Self {
        self.put(name, "f32", &[value.to_bits()])
    }

    #[inline]
    pub fn vector(&mut self, name: &'static str, value: Vec3) -> &mut Self {
        self.put(name, "vec3f", &value.to_array().map(f32::to_bits))
    }

    #[inline]
    pub fn four(&mut self, name: &'static str, value: [f32; 4]) -> &mut Self {
        self.put(name, "vec4f", &value.map(f32::to_bits))
    }

    #[inline]
    pub fn turn(&mut self, name: &'static str, turn: Quat) -> &mut Self {
        self.four(name, turn.axis.extend(turn.w).into())
    }

    #[inline]
    pub fn axes(&mut self, name: &'static str, axes: [Vec3; 3]) -> &mut Self {
        self.put(name, "mat3x3f", &bytemuck::cast::<_, [u32; 12]>(axes.map(|axis| row(axis, 0))))
    }

    /// Writes a struct. With a `kind`, the first walk declares it from its members.
    #[inline]
    fn nest(&mut self, kind: Option<&str>, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        if let Some(declarations) = &mut self.declarations {
            declarations.open_struct(kind.is_some());
        }
        self.align();
        write(self).align();
        if let Some(declarations) = &mut self.declarations {
            declarations.close_struct(kind.unwrap_or_default());
        }
        self
    }

    /// A struct within one that a WGSL file declares.
    #[inline]
    pub fn group(&mut self, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.nest(None, write)
    }

    #[inline]
    pub fn pose(&mut self, pose: &Pose) -> &mut Self {
        self.group(|out| out.axes("axes", pose.axes()).vector("position", pose.position))
    }

    #[inline]
    pub fn field(&mut self, field: Field) -> &mut Self {
        let Slot { min, range } = self.slots[field.slot as usize];
        if self.declarations.is_none() {
            // Most of a kernel's values are fields, so playing writes each in one go.
            self.align();
            let rows = [min.map(f32::to_bits), range.map(f32::to_bits), [field.purpose, 0, 0, 0]];
            self.words.extend_from_slice(rows.as_flattened());
            return self;
        }
        self.group(|out| out.four("least", min).four("range", range).whole("purpose", field.purpose))
    }

    /// A field that not every use of the struct has.
    pub fn optional_field(&mut self, field: Option<Field>) -> &mut Self {
        match field {
            Some(field) => self.field(field),
            None => self.group(|out| out.four("least", [0.0; 4]).four("range", [0.0; 4]).whole("purpose", 0)),
        }
    }

    pub fn curve(&mut self, curve: &Curve) -> &mut Self {
        let purpose = if curve.max.is_some() { curve.purpose } else { 0 };
        if let Some(own) = &mut self.declarations {
            own.has_random_curve |= curve.max.is_some();
            own.most_ramps =
                curve.max.iter().fold(curve.min.ramps.len(), |most, max| most.max(max.ramps.len())).max(own.most_ramps);
        }
        let none = Ramps::default();
        self.group(|out| out.ramps(&curve.min).ramps(curve.max.as_ref().unwrap_or(&none)).whole("purpose", purpose))
    }

    /// A curve that not every use of the struct has.
    pub fn optional_curve(&mut self, curve: Option<&Curve>) -> &mut Self {
        match curve {
            Some(curve) => self.curve(curve),
            None => self.group(|out| out.ramps(&Ramps::default()).ramps(&Ramps::default()).whole("purpose", 0)),
        }
    }

    fn ramps(&mut self, Ramps { start, ramps, .. }: &Ramps) -> &mut Self {
        let rows = ramps.iter().flat_map(|ramp| {
            let [linear, square, cube] = ramp.coefficients;
            [[ramp.from, ramp.scale, ramp.bias, ramp.since.max(f32::MIN)], ramp.before, linear, square, cube]
                .map(|row| row.map(f32::to_bits))
        });
        let [first, _] = self.table(5 * ramps.len(), rows);
        self.group(|out| {
            out.four("start", *start).whole("first", first).index("count", ramps.len()).whole("are_straight", 0)
        })
    }

    /// Where `count` rows begin and end in the tables. Only the first walk looks at them.
    #[inline]
    pub fn table(&mut self, count: usize, rows: impl IntoIterator<Item = [u32; 4]>) -> [u32; 2] {
        if let Some(declarations) = &mut self.declarations {
            declarations.members.tables.extend(rows);
        }
        self.rows += count as u32;
        [self.rows - count as u32, self.rows]
    }

    #[inline]
    fn named(
        &mut self,
        [name, kind]: [&str; 2],
        is_generated: bool,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if let Some(declarations) = &mut self.declarations {
            declarations.enter_member(name, kind, is_generated);
        }
        self.nest(is_generated.then_some(kind), write);
        if let Some(declarations) = &mut self.declarations {
            declarations.leave_member();
        }
        self
    }

    /// A member whose struct a WGSL file declares.
    #[inline]
    pub fn member(&mut self, name: &str, kind: &str, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.named([name, kind], false, write)
    }

    /// A member whose struct is declared from what `write` writes.
    #[inline]
    pub fn record(&mut self, name: &str, kind: &str, write: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.named([name, kind], true, write)
    }

    /// A member with `items`, an array of such structs, and their `count`. If there are none it is left out.
    pub fn array<T>(
        &mut self,
        name: &str,
        kind: &str,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        write: impl Fn(T, &mut Self) -> &mut Self,
    ) -> &mut Self {
        let items = items.into_iter();
        let count = items.len();
        let names = self.declarations.as_ref().map(|_| [format!("{kind}List"), format!("array<{kind}, {count}>")]);
        let [list, array] = names.as_ref().map_or([""; 2], |names| names.each_ref().map(String::as_str));
        if count == 0 {
            return self;
        }
        self.record(name, list, |out| {
            out.declarations.iter_mut().for_each(|declarations| declarations.add_member("items", array, true));
            out.group(|out| {
                items.enumerate().fold(out, |out, (index, item)| {
                    let name = out.declarations.as_ref().map(|_| format!("items[{index}]"));
                    out.record(name.as_deref().unwrap_or_default(), kind, |out| write(item, out))
                })
            });
            out.index("count", count)
        })
    }

    /// A member whose `items` are `room` structs, each with a `row`. It comes after all others, so that a walk need
    /// write only the rows that it has, which mostly are none.
    #[inline]
    pub fn last_rows(&mut self, name: &'static str, room: usize, rows: Vec<[f32; 4]>) {
        self.last_rows = Some(LastRows { name, room, rows });
    }

    /// Ends a kernel's values.
    #[inline]
    pub fn finish(&mut self) {
        let Some(LastRows { name, room, rows }) = self.last_rows.take() else { return };
        if self.declarations.is_some() {
            self.array(name, "Row", 0..room, |_, out| out.four("row", [0.0; 4]));
        } else {
            self.words.extend_from_slice(bytemuck::cast_slice(&rows));
        }
    }

    /// WGSL that the kernel gets once, however often it is asked for.
    #[inline]
    pub fn once(&mut self, item: &str) -> &mut Self {
        if let Some(declarations) = &mut self.declarations {
            declarations.add_item(item);
        }
        self
    }

    #[inline]
    pub fn code(&mut self, parts: &[&str]) -> &mut Self {
        if let Some(declarations) = &mut self.declarations {
            declarations.add_code(parts);
        }
        self
    }

    #[inline]
    pub fn switch(&mut self, name: &str, on: bool) -> &mut Self {
        self.code(&["const ", name, if on { " = true;" } else { " = false;" }])
    }

    /// A function with a line for each item.
    pub fn function<T>(
        &mut self,
        signature: &str,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(T, &mut Self),
    ) -> &mut Self {
        self.code(&["fn ", signature, " {"]);
        items.into_iter().for_each(|item| write(item, self));
        self.code(&["}"])
    }

    /// A line that calls `function` with a member, which `write` writes under the name that it is given, and `more`.
    pub fn call(&mut self, function: &str, more: &str, write: impl FnOnce(&str, &mut Self)) {
        self.calls += 1;
        let name = if self.declarations.is_some() { format!("module_{}", self.calls) } else { String::new() };
        write(&name, self.code(&["    ", function, "(values.", &name, more, ");"]));
    }
}

/// A row of the tables.
pub fn row(vector: Vec3, last: u32) -> [u32; 4] {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), last]
}
