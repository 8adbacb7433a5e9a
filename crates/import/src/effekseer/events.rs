//! What passes between an effect and its game: triggers and sounds.

use motefx_effect::limits;
use motefx_effect::model::Cue;

use super::births::{Births, Trigger};
use super::node::Parent;
use super::read::Field;
use super::{FRAME_RATE, Importer};
use crate::report::plain;

/// The most births of one node that become cues for its sound.
const MOST_CUES: f32 = 16.0;

impl Importer<'_, '_> {
    /// Whether the node waits for the effect to be stopped, which stands in for the game's triggers.
    pub fn triggers(&mut self, births: &Births, parent: Parent) -> bool {
        let report = &mut self.job.report;
        match (births.start, parent.generation) {
            (Trigger::Game(number), 0) => {
                report.assumed(format!("stopping the effect starts it, as trigger {number} did"))
            }
            (Trigger::Game(number), _) => {
                report.left_out(format!("it waits for trigger {number}, so it is switched off"))
            }
            (Trigger::ParentRemoved | Trigger::ParentCollided, 0) => {
                report.not_needed("it waits for a parent that it lacks")
            }
            (Trigger::None | Trigger::ParentRemoved | Trigger::ParentCollided, _) => {}
        }
        for trigger in [births.stop, births.remove] {
            match trigger {
                Trigger::Game(number) if parent.generation == 0 => {
                    report.assumed(format!("stopping the effect ends its births, in place of trigger {number}"));
                }
                Trigger::Game(number) => report.left_out(format!("trigger {number}, which ends it")),
                Trigger::ParentCollided => report.left_out("its ending when its parent collides"),
                Trigger::ParentRemoved | Trigger::None => {}
            }
        }
        parent.waits_for_stop || matches!(births.start, Trigger::Game(_))
    }

    pub fn sound(&mut self, values: Field<'_>, births: &Births, own: Parent) {
        let (is_on, wave) = (values.at("Type").choice(0, 2) == 1, values.at("Sound/Wave").text());
        values.skip();
        if !is_on || wave.is_empty() {
            return;
        }
        let file = wave.rsplit(['/', '\\']).next().unwrap_or(wave);
        let name = plain(file.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(file, |(stem, _)| stem));
        let room = if own.waits_for_stop || name.is_empty() { 0 } else { limits::CUES - self.cues.len() };
        let first = own.first + values.at("Sound/Delay").number(0.0).max(0.0);
        let frames = (0..births.total.min(MOST_CUES) as usize)
            .map(|birth| (first + birth as f32 * births.interval.middle()).ceil());
        let mut times: Vec<f32> =
            frames.map(|frame| (frame * 1e4 / FRAME_RATE).round().min(1e7) / 1e4).take(room).collect();
        times.dedup();
        self.end = times.last().map_or(self.end, |&last| self.end.max(last * FRAME_RATE + 1.0));
        self.job.report.not_needed(match times.len() {
            0 => format!("the sound \"{}\"", plain(wave)),
            _ => format!(
                "the sound \"{}\"; the cue \"{name}\" tells the game when its first particles play it",
                plain(wave)
            ),
        });
        self.cues.extend(times.into_iter().map(|time| make!(Cue { time, name: name.clone() })));
    }
}
