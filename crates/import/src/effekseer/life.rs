//! How long a node's particles live.

use motefx_effect::Track;

use super::FRAME_RATE;
use super::births::Births;
use super::read::Field;
use crate::curves;
use crate::span::Span;

/// The frames that a particle lives for if nothing ever removes it.
pub const ENDLESS: f32 = 3600.0;

#[derive(Clone, Copy)]
pub struct Life {
    /// The frames that its easings and fades span.
    pub frames: Span,
    /// How long it really lasts, and the share of that which `frames` are.
    pub seconds: Span,
    pub share: f32,
    pub ends_with_parent: bool,
    pub is_endless: bool,
}

impl Life {
    /// `parent` is the most frames that its parent lives for.
    pub fn read(node: Field<'_>, parent: f32) -> Self {
        let common = node.at("CommonValues");
        let rule = |name: &str, default: bool| {
            common.at("Removal").at(name).or(common.at(&format!("Remove{name}"))).flag(default)
        };
        let written = common.at("Life").random(100.0).span;
        let frames = Span::new(written.low.max(1.0), written.high.max(1.0));
        let mut lasts = if rule("WhenLifeIsExtinct", true) { frames } else { Span::exactly(f32::INFINITY) };
        if rule("WhenAllChildrenAreRemoved", false) {
            let children = node.at("Children").children().map(end_of).fold(1.0, f32::max);
            lasts = Span::new(lasts.low.min(children), lasts.high.min(children));
        }
        let ends_with_parent = rule("WhenParentIsRemoved", false) && parent.is_finite();
        if ends_with_parent && lasts.low.is_infinite() {
            lasts = Span::exactly(parent.max(frames.high));
        }
        let is_endless = lasts.low.is_infinite();
        if is_endless {
            lasts = Span::exactly(ENDLESS.max(frames.high));
        }
        let shading = node.at("RendererCommonValues");
        if shading.at("FadeOutType").choice(0, 3) == 2 {
            lasts = lasts.shifted(shading.at("FadeOut/Frame").number(1.0).max(0.0));
        }
        // A particle is drawn on its last frame too. One that is due between frames is born on the next.
        let extra = if Births::read(node).are_on_frames() { 0.03 } else { 0.9 };
        // A random life is a whole number of frames, and the longest is as likely as any other.
        let longest = lasts.high + if lasts.varies() { 0.9 } else { 0.0 };
        let [low, high] = [lasts.low, longest].map(|frames| ((frames + extra) * 1e3 / FRAME_RATE).ceil() / 1e3);
        let share = frames.middle() / lasts.middle();
        Self { frames, seconds: Span::new(low, high), share, ends_with_parent, is_endless }
    }

    /// One that is removed after `frames`.
    pub fn of(frames: Span) -> Self {
        Self { frames, seconds: frames.times(1.0 / FRAME_RATE), share: 1.0, ends_with_parent: false, is_endless: false }
    }

    /// The most frames that it lasts.
    pub fn longest(&self) -> f32 {
        (self.seconds.high * FRAME_RATE).floor()
    }

    /// A track over `frames`, as one over the whole lifetime.
    pub fn fit(&self, mut track: Track) -> Track {
        if self.share > 1.0 {
            return curves::traced(|t| track.sample(t / self.share));
        }
        for key in &mut track.keys {
            key.t *= self.share;
            key.slope_in.iter_mut().chain(&mut key.slope_out).flatten().for_each(|slope| *slope /= self.share);
        }
        track
    }
}

/// The frame, from its parent's birth, at which the last of a node's particles is removed.
fn end_of(node: Field<'_>) -> f32 {
    let life = Life::read(node, f32::INFINITY);
    if life.is_endless { f32::INFINITY } else { Births::read(node).last() + life.longest() }
}
