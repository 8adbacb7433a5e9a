//! The kinds of file that a bake writes.

use std::path::Path;

/// The kind of file that frames are written to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One image, row by row, with a JSON atlas
    #[default]
    Sheet,
    /// A numbered image for each frame
    Sequence,
    /// An animated GIF
    Gif,
    /// An animated PNG
    Apng,
}

/// How a still picture's pixels are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Depth {
    /// A PNG with 8 bits a channel
    #[default]
    #[value(name = "8")]
    Eight,
    /// A PNG with 16 bits a channel
    #[value(name = "16")]
    Sixteen,
    /// An OpenEXR file of 16-bit floats: premultiplied linear light, with no tone mapping
    Exr,
}

impl Depth {
    /// The depth that a file's name calls for, if it calls for one.
    pub fn named_by(path: &Path) -> Option<Self> {
        path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exr")).then_some(Self::Exr)
    }

    pub(crate) fn ending(self) -> &'static str {
        Format::Sheet.extensions(self)[0]
    }
}

impl Format {
    /// Each one, in the order that a menu lists them.
    pub const ALL: [Self; 4] = [Self::Sheet, Self::Sequence, Self::Gif, Self::Apng];

    /// The first format whose files can have this name.
    pub fn named_by(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.has_ending(path, Depth::Eight))
    }

    /// Its name in a menu.
    pub fn label(self) -> &'static str {
        match self {
            Self::Sheet => "Sprite sheet",
            Self::Sequence => "PNG sequence",
            Self::Gif => "Animated GIF",
            Self::Apng => "Animated PNG",
        }
    }

    /// The endings that its files can have, with the usual one first.
    pub fn extensions(self, depth: Depth) -> &'static [&'static str] {
        match self {
            Self::Sheet | Self::Sequence if depth == Depth::Exr => &["exr"],
            Self::Sheet | Self::Sequence => &["png"],
            Self::Gif => &["gif"],
            Self::Apng => &["apng", "png"],
        }
    }

    /// Whether it is one image that plays by itself. Those always have straight alpha.
    pub fn is_animation(self) -> bool {
        matches!(self, Self::Gif | Self::Apng)
    }

    /// Refuses a name that promises another kind of file. A sequence needs no ending, since its frames get their own.
    pub fn check_name(self, path: &Path, depth: Depth) -> Result<(), String> {
        let is_folder = path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
        let (name, usual) = (path.display(), self.extensions(depth)[0]);
        if is_folder {
            Err(format!("{name} is a folder; name a file that ends in .{usual}"))
        } else if self.has_ending(path, depth) || (self == Self::Sequence && path.extension().is_none()) {
            Ok(())
        } else {
            Err(format!("{name} would hold an image in {} format; end it in .{usual}", usual.to_uppercase()))
        }
    }

    fn has_ending(self, path: &Path, depth: Depth) -> bool {
        path.extension()
            .is_some_and(|found| self.extensions(depth).iter().any(|known| found.eq_ignore_ascii_case(known)))
    }
}
