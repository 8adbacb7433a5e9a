//! The three macros that the model is declared with.

/// Declares a struct of parameters. Each line gives a field's doc, type, default and descriptor. A field that
/// only tools use has `#[cfg(not(web_package))]` after its doc.
macro_rules! record {
    ($(
        $(#[doc = $doc:literal])+
        pub struct $name:ident {
            $($(#[doc = $field_doc:literal])+ $(#[cfg($cfg:meta)])? $field:ident: $type:ty = $default:expr => $info:expr,)*
        }
    )+) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $field_doc])+ $(#[cfg($cfg)])? pub $field: $type,)*
        }

        #[allow(clippy::derivable_impls, reason = "only some expansions could be derived")]
        impl Default for $name {
            fn default() -> Self {
                Self { $($(#[cfg($cfg)])? $field: $default,)* }
            }
        }

        #[allow(unused_variables, reason = "a record may have no fields")]
        impl $crate::param::Record for $name {
            fn doc(&self) -> &'static str {
                $crate::param::kept_doc(concat!($($doc),+))
            }

            fn visit(&mut self, visitor: &mut dyn FnMut(&'static $crate::param::Info, $crate::param::Param<'_>)) {
                $($(#[cfg($cfg)])? {
                    static INFO: $crate::param::Info = $info.named(stringify!($field), concat!($($field_doc),+));
                    visitor(&INFO, $crate::param::AsParam::as_param(&mut self.$field));
                })*
            }

            fn is_default(&self, name: &str) -> bool {
                $crate::param::only_for_editing();
                $($(#[cfg($cfg)])? if name == stringify!($field) {
                    let default: $type = $default;
                    return self.$field == default;
                })*
                false
            }

            fn reset(&mut self, name: &str) {
                $crate::param::only_for_editing();
                $($(#[cfg($cfg)])? if name == stringify!($field) {
                    self.$field = $default;
                })*
            }

            fn reset_all(&mut self) {
                *self = Self::default();
            }
        }

        impl $crate::param::Sealed for $name {}

        impl $crate::param::AsParam for $name {
            fn as_param(&mut self) -> $crate::param::Param<'_> {
                $crate::param::Param::Group(self)
            }
        }
    )+};
}

/// Declares an enum of records, saved with a `"type"` key. The first variant is the default.
macro_rules! tagged {
    (
        $(#[doc = $doc:literal])+
        pub enum $name:ident {
            $($(#[doc = $variant_doc:literal])+ $variant:ident($type:ty) = $tag:literal $(in $section:literal)?,)+
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, PartialEq)]
        #[allow(clippy::large_enum_variant, reason = "documents hold few of these, and boxes would clutter the API")]
        pub enum $name {
            $($(#[doc = $variant_doc])+ $variant($type),)+
        }

        impl $name {
            /// Every variant, in the order that menus list them.
            pub const VARIANTS: &'static [$crate::param::Variant] = &[$(
                $crate::param::Variant::new($tag, concat!($($variant_doc),+), concat!("" $(, $section)?)),
            )+];

            /// The variant that is saved as `tag`, with its defaults.
            pub fn from_tag(tag: &str) -> Option<Self> {
                match tag {
                    $($tag => Some(Self::$variant(Default::default())),)+
                    _ => None,
                }
            }

            /// The value of the `"type"` key.
            pub fn tag(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $tag,)+
                }
            }
        }

        impl Default for $name {
            fn default() -> Self {
                let [first, ..] = [$((|| Self::$variant(Default::default())) as fn() -> Self),+];
                first()
            }
        }

        impl $crate::param::Record for $name {
            fn doc(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $crate::param::kept_doc(concat!($($variant_doc),+)),)+
                }
            }

            fn visit(&mut self, visitor: &mut dyn FnMut(&'static $crate::param::Info, $crate::param::Param<'_>)) {
                match self {
                    $(Self::$variant(record) => record.visit(visitor),)+
                }
            }

            fn is_default(&self, name: &str) -> bool {
                match self {
                    $(Self::$variant(record) => record.is_default(name),)+
                }
            }

            fn reset(&mut self, name: &str) {
                match self {
                    $(Self::$variant(record) => record.reset(name),)+
                }
            }

            fn reset_all(&mut self) {
                if let Some(fresh) = Self::from_tag(self.tag()) {
                    *self = fresh;
                }
            }

            fn as_choice(&mut self) -> Option<&mut dyn $crate::param::Choice> {
                Some(self)
            }
        }

        impl $crate::param::Choice for $name {
            fn variants(&self) -> &'static [$crate::param::Variant] {
                Self::VARIANTS
            }

            fn selected(&self) -> &'static str {
                self.tag()
            }

            fn select(&mut self, tag: &str) -> bool {
                if tag == self.tag() {
                    return true;
                }
                Self::from_tag(tag).map(|chosen| *self = chosen).is_some()
            }
        }

        impl $crate::param::Sealed for $name {}

        impl $crate::param::AsParam for $name {
            fn as_param(&mut self) -> $crate::param::Param<'_> {
                $crate::param::Param::Group(self)
            }
        }
    };
}

/// Declares plain enums, saved as one word. The first variant is the default.
macro_rules! choice {
    ($(
        $(#[doc = $doc:literal])+
        pub enum $name:ident {
            $($(#[doc = $variant_doc:literal])+ $variant:ident = $tag:literal,)+
        }
    )+) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[doc = $variant_doc])+ $variant,)+
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl $crate::param::Choice for $name {
            fn variants(&self) -> &'static [$crate::param::Variant] {
                const { &[$($crate::param::Variant::new($tag, concat!($($variant_doc),+), ""),)+] }
            }

            fn selected(&self) -> &'static str {
                match self {
                    $(Self::$variant => $tag,)+
                }
            }

            fn select(&mut self, tag: &str) -> bool {
                *self = match tag {
                    $($tag => Self::$variant,)+
                    _ => return false,
                };
                true
            }
        }

        impl $crate::param::Sealed for $name {}

        impl $crate::param::AsParam for $name {
            fn as_param(&mut self) -> $crate::param::Param<'_> {
                $crate::param::Param::Choice(self)
            }
        }
    )+};
}
