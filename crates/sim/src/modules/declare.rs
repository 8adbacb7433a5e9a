//! The macros that modules, shapes and looks are declared with.

/// Declares the compiled form of something in an effect. Each line is `name: Type = how it is compiled;`, with
/// `, stream N` after the type if each particle may draw its own value.
///
/// That one list gives the struct, its `new`, its slots and random streams, the WGSL struct of the same name and
/// members, and the code that fills that struct. `wgsl` is code that a kernel gets along with the struct.
///
/// Stream numbers are part of the file format: changing one changes every effect that uses the field.
macro_rules! parameters {
    (
        $(#[doc = $doc:literal])+
        pub struct $name:ident($($argument:tt: $argument_type:ty),+; $fields:ident) {
            $($(#[doc = $field_doc:literal])* $field:ident: $type:ty $(, stream $stream:literal)? = $value:expr;)+
        }
        $(wgsl = $wgsl:expr;)?
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[doc = $field_doc])* pub $field: $type,)+
        }

        impl $name {
            pub fn new($($argument: $argument_type,)+ $fields: &mut Fields<'_>) -> Self {
                Self {
                    $($field: {
                        $($fields.stream(stringify!($field), $stream);)?
                        $value
                    },)+
                }
            }
        }

        #[cfg(feature = "gpu")]
        impl $name {
            /// Writes it as the member `name` of the WGSL struct that is being written.
            pub fn write_as(&self, name: &str, scene: &Scene<'_>, out: &mut Writer<'_>) {
                $(out.once($wgsl);)?
                out.record(name, stringify!($name), |out| {
                    $(Uniform::write(&self.$field, stringify!($field), scene, out);)+
                    out
                });
            }
        }

        #[cfg(feature = "gpu")]
        impl Uniform for $name {
            fn write(&self, name: &'static str, scene: &Scene<'_>, out: &mut Writer<'_>) {
                self.write_as(name, scene, out);
            }
        }
    };
}

/// Declares a module that moves particles, under the name that it has in `ModuleKind`. The fields are those of
/// [`parameters`]. The doc comment becomes its row in docs/formulas.md. `wgsl` is the body of its GPU kernel, which
/// has the fields in `own` and acts on `motion` as the module's [`Move::apply`](super::Move::apply) does.
macro_rules! mover {
    ($(#[doc = $doc:literal])+ pub struct $name:ident($module:ident, $fields:ident) $($rest:tt)+) => {
        mover! { $(#[doc = $doc])+ pub struct $name($module, _, $fields) $($rest)+ }
    };
    (
        $(#[doc = $doc:literal])+
        pub struct $name:ident($module:ident, $context:tt, $fields:ident) { $($list:tt)+ }
        wgsl = $body:literal;
    ) => {
        parameters! {
            $(#[doc = $doc])+
            pub struct $name($module: &model::$name, $context: &Context<'_>; $fields) { $($list)+ }
            wgsl = concat!("fn apply_", stringify!($name), "(own: ", stringify!($name), ") {", $body, "}");
        }

        #[cfg(test)]
        impl $name {
            pub const FORMULA: &str = concat!($($doc),+);
        }
    };
}

/// Declares a shape. The fields are those of [`parameters`]. `wgsl` is the body of the GPU's form of its `sample`,
/// which has the fields in `own` and returns the `Spot` for `draws`.
macro_rules! shape {
    ($(#[doc = $doc:literal])+ pub struct $name:ident $arguments:tt $list:tt wgsl = $body:literal;) => {
        parameters! {
            $(#[doc = $doc])+
            pub struct $name $arguments $list
            wgsl = concat!("fn sample_shape(own: ", stringify!($name), ", draws: Draws) -> Spot {", $body, "}");
        }
    };
}
