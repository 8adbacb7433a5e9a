//! The waveforms of the cues' sounds.

use egui::{Mesh, Rect, Ui, pos2};
use motefx_effect::Effect;

use crate::preview::Playback;
use crate::theme;
use crate::widgets::curve::axis::Axis;

/// How much taller the row of cues is when it has sounds.
pub(super) const HEIGHT: f32 = 28.0;
/// The most columns that are painted in a frame. With more sounds than that allows, the columns get wider.
const MOST_COLUMNS: f32 = 4000.0;

pub(super) fn has_sounds(effect: &Effect) -> bool {
    effect.cues.iter().any(|cue| cue.sound != motefx_effect::Asset::None)
}

/// Paints each cue's sound from that cue on. The `selected` cue's is brighter.
pub(super) fn paint(ui: &Ui, band: Rect, axis: Axis, effect: &Effect, playback: &Playback, selected: Option<usize>) {
    let Some(staged) = &playback.staged else { return };
    let loops = effect.looping || effect.seamless;
    let mut shown = Vec::new();
    for (index, cue) in effect.cues.iter().enumerate() {
        let Some(sound) = staged.sounds.get(&cue.sound) else { continue };
        // After the first pass, what the cycle before began may still be heard.
        let earlier = (loops && playback.origin() > 0.0).then_some(cue.time - effect.duration);
        for start in earlier.into_iter().chain([cue.time]) {
            let (left, right) = (axis.place(start), axis.place(start + sound.seconds() as f32));
            shown.push((index, sound, start, left.max(band.left()), right.min(band.right())));
        }
    }
    let total: f32 = shown.iter().map(|(.., left, right)| (right - left).max(0.0)).sum();
    let (step, middle, mut mesh) = ((total / MOST_COLUMNS).max(1.0), band.center().y, Mesh::default());
    for (index, sound, start, left, right) in shown {
        let color = theme::CUE.gamma_multiply(if selected == Some(index) { 0.95 } else { 0.55 });
        for x in (0..((right - left) / step).ceil() as usize).map(|column| left + column as f32 * step) {
            let [from, to] = [x, x + step].map(|x| f64::from(axis.value(x) - start));
            let half = ((sound.peak(from, to) * effect.cues[index].volume).min(1.0) * band.height() / 2.0).max(0.5);
            mesh.add_colored_rect(Rect::from_min_max(pos2(x, middle - half), pos2(x + step, middle + half)), color);
        }
    }
    ui.painter_at(band).add(mesh);
}
