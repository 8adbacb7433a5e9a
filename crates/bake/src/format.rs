//! The kinds of file that a bake writes.

use std::path::Path;

/// The kind of file that frames are written to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// One PNG, row by row, with a JSON atlas
    #[default]
    Sheet,
    /// A numbered PNG for each frame
    Sequence,
    /// An animated GIF
    Gif,
    /// An animated PNG
    Apng,
}

impl Format {
    /// Each one, in the order that a menu lists them.
    pub const ALL: [Self; 4] = [Self::Sheet, Self::Sequence, Self::Gif, Self::Apng];

    /// The first format whose files can have this name.
    pub fn named_by(path: &Path) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.has_ending(path))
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
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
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
    pub fn check_name(self, path: &Path) -> Result<(), String> {
        let is_folder = path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator);
        let (name, usual) = (path.display(), self.extensions()[0]);
        if is_folder {
            Err(format!("{name} is a folder; name a file that ends in .{usual}"))
        } else if self.has_ending(path) || (self == Self::Sequence && path.extension().is_none()) {
            Ok(())
        } else {
            Err(format!("{name} would hold an image in {} format; end it in .{usual}", usual.to_uppercase()))
        }
    }

    fn has_ending(self, path: &Path) -> bool {
        path.extension().is_some_and(|found| self.extensions().iter().any(|known| found.eq_ignore_ascii_case(known)))
    }
}
