//! The sounds on an effect's cues, and the times at which they start.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use motefx_assets::{find_file, read_file};
use motefx_effect::model::{Cue, Item, Part};
use motefx_effect::param::Kind;
use motefx_effect::{Asset, Effect, Problem, suggest};
use motefx_sim::Program;
use motefx_sound::{BUILTIN_SOUNDS, Hit, MOST_FRAMES, Sound};

use crate::{Error, Playback, Player};

/// The most frames that all the sounds of an effect may have.
const TOTAL_FRAMES: usize = 4 * MOST_FRAMES;
/// The most starts of sounds that are listed at a time.
const MOST_HITS: usize = 1 << 16;
/// A step reports the cues that events started in its last second only.
const STEP: f64 = 0.25;

/// The sounds that an effect and its parts name.
#[derive(Clone, Debug, Default)]
pub struct Sounds(Vec<(Asset, Arc<Sound>)>);

impl PartialEq for Sounds {
    fn eq(&self, other: &Self) -> bool {
        let same = |(own, its): (&(_, _), &(_, _))| own.0 == its.0 && Arc::ptr_eq(&own.1, &its.1);
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(same)
    }
}

/// A file's length and its time of change.
type Stamp = Option<(u64, Option<SystemTime>)>;
/// A built-in sound's name, or a file as it was when it was read.
type Origin = Result<String, (PathBuf, Stamp)>;

/// Loads the sounds of effects. It decodes a file again only when that has changed.
#[derive(Clone, Default)]
pub struct SoundLoader(HashMap<Origin, Result<Arc<Sound>, String>>);

impl SoundLoader {
    /// The sounds of an effect whose parts are embedded, and whose paths start from `folder`. One that fails is left out,
    /// with a warning.
    pub fn load(&mut self, effect: &Effect, folder: &Path) -> (Sounds, Vec<Problem>) {
        let (mut sounds, mut problems, mut before) = (Sounds::default(), Vec::new(), std::mem::take(&mut self.0));
        effect.clone().each_asset(&mut |place, kind, asset| {
            let origin = match &*asset {
                _ if kind != Kind::Sound || sounds.get(asset).is_some() => return,
                Asset::Builtin(name) => Ok(name.clone()),
                Asset::File(written) => {
                    let file = find_file(folder, written);
                    let stamp = file.metadata().ok().map(|own| (own.len(), own.modified().ok()));
                    Err((file, stamp))
                }
                _ => return,
            };
            let loaded = if sounds.0.iter().map(|(_, own)| own.frames().len()).sum::<usize>() > TOTAL_FRAMES {
                Err(format!("together the sounds are over the limit of {TOTAL_FRAMES} samples; shorten some"))
            } else {
                let load = |origin: &Origin| before.remove(origin).unwrap_or_else(|| decode(origin).map(Arc::new));
                self.0.entry(origin).or_insert_with_key(load).clone()
            };
            match loaded {
                Ok(sound) => sounds.0.push((asset.clone(), sound)),
                Err(cause) => problems.push(Problem::warning(place, format!("{asset}: {cause}"))),
            }
        });
        (sounds, problems)
    }
}

fn decode(origin: &Origin) -> Result<Sound, String> {
    match origin {
        Err((file, _)) => Sound::decode(&read_file(file)?),
        Ok(name) => {
            let advice = || suggest(name, BUILTIN_SOUNDS.iter().map(|(known, _)| *known));
            let found = BUILTIN_SOUNDS.iter().find(|(known, _)| known == name);
            Sound::decode(found.ok_or_else(|| format!("there is no such built-in sound; {}", advice()))?.1)
        }
    }
}

impl Sounds {
    /// The sound that a cue names, if it could be read.
    pub fn get(&self, asset: &Asset) -> Option<&Arc<Sound>> {
        self.0.iter().find(|(known, _)| known == asset).map(|(_, sound)| sound)
    }

    /// Whether there is nothing to hear.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The seconds that the longest lasts.
    pub fn longest(&self) -> f64 {
        self.0.iter().map(|(_, sound)| sound.seconds()).fold(0.0, f64::max)
    }

    /// The sounds that are heard between two times of `program`, in order. That may take simulating it, which stops once
    /// `keep_going` returns false.
    pub fn hits(
        &self,
        program: &Program,
        playback: &Playback,
        [from, to]: [f64; 2],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<Vec<Hit>, Error> {
        let (mut effect, mut cues, mut hits) = (program.effect().clone(), Vec::new(), Vec::new());
        if self.is_empty() {
            return Ok(hits);
        }
        // An event tells only a cue's name, which several may share. So each is named by its number.
        each_cue(&mut effect, &mut |cue| {
            cue.name = cues.len().to_string();
            cues.push(self.get(&cue.sound).map(|sound| (sound.clone(), cue.volume)));
        });
        if effect.flatten().is_ok_and(|flat| flat.cues.iter().all(|cue| cue.started.is_none())) {
            effect.each_emitter(&mut |emitter| emitter.enabled = false);
            effect.min_prewarm = program.prewarm_time() as f32;
        }
        let mut player = Player::new(&Program::compile(&effect).map_err(Error::failed)?, &playback.on_cpu())?;
        let mut time = (from - self.longest()).max(0.0);
        player.seek(time)?;
        while time <= to && hits.len() < MOST_HITS {
            time += STEP;
            player.advance_to(time)?;
            hits.extend(player.cues().filter_map(|event| {
                let (sound, volume) = cues.get(event.name.parse::<usize>().ok()?)?.clone()?;
                Some(Hit { time: event.time, sound, volume }).filter(|hit| hit.end() > from && hit.time <= to)
            }));
            if !keep_going() {
                return Err(Error::Cancelled);
            }
        }
        Ok(hits)
    }
}

fn each_cue(effect: &mut Effect, visitor: &mut dyn FnMut(&mut Cue)) {
    effect.cues.iter_mut().for_each(&mut *visitor);
    effect.for_each_item_mut(|item| {
        if let Item::Part(Part { file: Asset::Effect(part), .. }) = item {
            each_cue(Arc::make_mut(part), visitor);
        }
    });
}
