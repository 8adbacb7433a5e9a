//! An effect in its backdrop, with its sounds.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;
use motefx_bake::{Backdrop, BackdropLoader, SoundLoader, Sounds};
use motefx_effect::Problem;
use motefx_sim::Program;

use super::messages::Source;

/// What the preview plays.
#[derive(Debug)]
pub struct Staged {
    /// The document's program, on its bones and its ground.
    pub program: Arc<Program>,
    pub backdrop: Arc<Backdrop>,
    pub sounds: Sounds,
    /// The files of the backdrop, with those that its models name.
    pub files: Vec<PathBuf>,
}

impl Staged {
    /// When the sounds of its own cues, and the animations that play once, are over.
    pub fn end_time(&self) -> f64 {
        let cues = self.program.effect().cues.iter();
        let ends = cues.filter_map(|cue| Some(f64::from(cue.time) + self.sounds.get(&cue.sound)?.seconds()));
        ends.fold(self.backdrop.end_time(), f64::max)
    }

    /// Where the bone is that carries an item, or with no id the whole effect, if one does.
    pub fn carrier(&self, item: Option<u32>, time: f64) -> Option<Affine3A> {
        self.backdrop.carrier(item, &self.program, time)
    }
}

/// Reads backdrops and sounds, on the preview's thread.
#[derive(Clone, Default)]
pub struct Stager {
    pub backdrops: BackdropLoader,
    sounds: SoundLoader,
    /// The last program, what came of it, and the warnings of that.
    last: Option<(Arc<Program>, Arc<Staged>, Vec<Problem>)>,
}

impl Stager {
    pub fn stage(&mut self, program: &Arc<Program>, source: &Source, warnings: &mut Vec<Problem>) -> Arc<Staged> {
        let (backdrop, unread) = self.backdrops.load(&source.effect, &source.folder);
        let (sounds, unheard) = self.sounds.load(program.effect(), &source.folder);
        let last = self.last.take();
        let same = last.filter(|(plain, own, _)| Arc::ptr_eq(plain, program) && Arc::ptr_eq(&own.backdrop, &backdrop));
        let (played, unstaged) =
            same.map_or_else(|| backdrop.stage(program), |(_, own, unstaged)| (own.program.clone(), unstaged));
        warnings.extend([unread, unheard, unstaged.clone()].concat());
        let staged = Arc::new(Staged { program: played, backdrop, sounds, files: self.backdrops.files() });
        self.last = Some((program.clone(), staged.clone(), unstaged));
        staged
    }
}
