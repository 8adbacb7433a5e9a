//! How each kind of parameter reaches a GPU kernel.

use super::motion::Scene;
use super::shared::{Axes, Direction, Length, Number, Point, Vector};
use crate::values::writer::Writer;
use crate::values::{Curve, Field, Kept};

/// Something that can be a member of a generated WGSL struct.
pub trait Uniform {
    /// Appends its value as the member `name`.
    fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>);
}

macro_rules! uniform {
    ($($type:ty => |$own:ident, $name:ident, $scene:tt, $out:ident| $write:expr;)+) => {$(
        impl Uniform for $type {
            #[inline]
            fn write(&self, $name: &'static str, $scene: &Scene<'_>, $out: &mut Writer<'_>) {
                let $own = self;
                $write;
            }
        }
    )+};
}

uniform! {
    bool => |own, name, _, out| out.flag(name, *own);
    u32 => |own, name, _, out| out.whole(name, *own);
    Option<u32> => |own, name, _, out| out.option(name, *own);
    Field => |own, name, _, out| {
        out.member(name, "Field", |out| out.field(*own)).fix(own.purpose == 0, &[name, "purpose"], "0u")
    };
    Option<Field> => |own, name, _, out| out.member(name, "Field", |out| out.optional_field(*own));
    Curve => |own, name, _, out| out.member(name, "Curve", |out| out.curve(own)).fix_curve(name, own);
    Number => |own, name, scene, out| out.number(name, own.get(scene.slots));
    Vector => |own, name, scene, out| out.vector(name, own.get(scene.slots));
    Length => |own, name, scene, out| out.number(name, own.get(scene));
    Point => |own, name, scene, out| out.vector(name, own.get(scene));
    Direction => |own, name, scene, out| out.vector(name, own.get(scene));
    Axes => |own, name, scene, out| out.axes(name, own.get(scene));
    Kept => |own, name, scene, out| out.record(name, "Kept", |out| {
        own.field.write("field", scene, out);
        out.option("column", own.column)
    });
}
