//! Prints naga's IR in the languages that look like C.
//!
//! naga's own back ends write whole shaders for one entry point and one value of each constant. This writes functions
//! that leave the constants and the engine's part open, under names that do not change. It takes only the plain WGSL
//! that every language has: no globals, pointers, arrays, `switch`, `continue` or `discard`, and no struct constructors.

mod expression;
mod function;

use naga::valid::ModuleInfo;
use naga::{Module, ScalarKind, TypeInner};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Glsl,
    /// A matrix multiplies a column, as it does in WGSL.
    Hlsl,
}

#[derive(Clone, Copy)]
pub struct Printer<'a> {
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
    pub dialect: Dialect,
}

impl Printer<'_> {
    /// The structs and the functions that `known` does not have.
    pub fn all_but(self, known: &Module) -> String {
        let mut text = String::new();
        for (handle, ty) in self.module.types.iter() {
            if let TypeInner::Struct { members, .. } = &ty.inner
                && known.types.iter().all(|(_, other)| other.name != ty.name)
            {
                text += &format!("struct {} {{\n", self.named_type(handle));
                for member in members {
                    text += &format!("\t{} {};\n", self.named_type(member.ty), member.name.as_ref().unwrap());
                }
                text += "};\n";
            }
        }
        for (handle, function) in self.module.functions.iter() {
            if known.functions.iter().all(|(_, other)| other.name != function.name) {
                text += &function::print(self, handle);
            }
        }
        text
    }

    /// The first for GLSL, and the second for HLSL.
    fn either<T>(self, glsl: T, hlsl: T) -> T {
        match self.dialect {
            Dialect::Glsl => glsl,
            Dialect::Hlsl => hlsl,
        }
    }

    fn named_type(self, handle: naga::Handle<naga::Type>) -> String {
        let ty = &self.module.types[handle];
        match (&ty.inner, &ty.name) {
            (TypeInner::Struct { .. }, Some(name)) => format!("Mfx{name}"),
            (inner, _) => self.plain_type(inner),
        }
    }

    fn resolved_type(self, resolution: &naga::proc::TypeResolution) -> String {
        resolution
            .handle()
            .map_or_else(|| self.plain_type(resolution.inner_with(&self.module.types)), |ty| self.named_type(ty))
    }

    fn plain_type(self, inner: &TypeInner) -> String {
        let names = |kind| match kind {
            ScalarKind::Float => ("float", ""),
            ScalarKind::Uint => ("uint", "u"),
            ScalarKind::Sint => ("int", "i"),
            ScalarKind::Bool => ("bool", "b"),
            other => panic!("the printer has no {other:?}"),
        };
        match *inner {
            TypeInner::Scalar(scalar) => names(scalar.kind).0.into(),
            TypeInner::Vector { size, scalar } => {
                let ((whole, letter), size) = (names(scalar.kind), size as u8);
                self.either(format!("{letter}vec{size}"), format!("{whole}{size}"))
            }
            TypeInner::Matrix { columns, rows, .. } if columns == rows => {
                self.either(format!("mat{}", rows as u8), format!("float{0}x{0}", rows as u8))
            }
            ref other => panic!("the printer has no {other:?}"),
        }
    }

    fn zero(self, ty: naga::Handle<naga::Type>) -> String {
        let name = self.named_type(ty);
        match (self.dialect, &self.module.types[ty].inner) {
            (Dialect::Hlsl, _) => format!("(({name})0)"),
            (Dialect::Glsl, TypeInner::Struct { members, .. }) => {
                format!("{name}({})", members.iter().map(|member| self.zero(member.ty)).collect::<Vec<_>>().join(", "))
            }
            (Dialect::Glsl, inner) => {
                let zero = match inner.scalar_kind() {
                    Some(ScalarKind::Float) => "0.0",
                    Some(ScalarKind::Uint) => "0u",
                    Some(ScalarKind::Bool) => "false",
                    _ => "0",
                };
                if matches!(inner, TypeInner::Scalar(_)) { zero.into() } else { format!("{name}({zero})") }
            }
        }
    }
}
