//! Thumbnails of presets. One thread draws them all, a frame at a time, so one that plays never slows the window.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Instant;

use eframe::egui_wgpu::RenderState;
use egui::{Context, Id, IdMap, TextureHandle, TextureOptions};

use super::studio::Studio;
use crate::presets::Preset;

type Picture = Result<TextureHandle, String>;

/// A preset, and for a frame of one that plays, how long it has been playing.
type Order = (Preset, Option<f64>);
type Worker = (Sender<Order>, Receiver<(Order, Picture)>);

#[derive(Default)]
pub struct EffectThumbnails {
    worker: Option<Worker>,
    /// Whether a frame of the one that plays is being drawn.
    busy: bool,
    /// Those that are ordered and not yet drawn hold nothing.
    stills: IdMap<Option<Picture>>,
    playing: Option<Playing>,
}

struct Playing {
    id: Id,
    since: f64,
    /// The pass in which it was last pointed at.
    pass: u64,
    frame: Option<Picture>,
}

impl EffectThumbnails {
    /// The preset's picture, or nothing until it is drawn.
    pub fn get(&mut self, ctx: &Context, gpu: &RenderState, preset: &Preset, play: bool) -> Option<Picture> {
        let (orders, pictures) = self.worker.get_or_insert_with(|| start(ctx, gpu));
        let pass = ctx.cumulative_pass_nr();
        self.playing.take_if(|playing| playing.pass + 1 < pass || (play && playing.id != preset.id));
        for ((drawn, time), picture) in pictures.try_iter() {
            self.busy &= time.is_none();
            match (time, &mut self.playing) {
                (None, _) => _ = self.stills.insert(drawn.id, Some(picture)),
                (Some(_), Some(playing)) if playing.id == drawn.id => playing.frame = Some(picture),
                _ => {}
            }
        }
        let still = self.stills.entry(preset.id).or_insert_with(|| {
            orders.send((preset.clone(), None)).ok();
            None
        });
        if !play || !matches!(still, Some(Ok(_))) {
            return still.clone();
        }
        let playing = self.playing.get_or_insert(Playing { id: preset.id, since: ctx.time(), pass, frame: None });
        playing.pass = pass;
        self.busy = self.busy || orders.send((preset.clone(), Some(ctx.time() - playing.since))).is_ok();
        playing.frame.clone().or(still.clone())
    }
}

fn start(ctx: &Context, gpu: &RenderState) -> Worker {
    let (orders, inbox) = channel::<Order>();
    let (outbox, pictures) = channel();
    let (ctx, device, queue) = (ctx.clone(), gpu.device.clone(), gpu.queue.clone());
    std::thread::spawn(move || {
        let mut studio = Studio::new(&device, &queue).map_err(|why| why.to_string());
        for order in inbox {
            let (plays, began) = (order.1.is_some(), Instant::now());
            let studio = studio.as_mut().map_err(|why| why.clone());
            let image = studio.and_then(|studio| studio.draw(&order.0, order.1).map_err(|why| why.to_string()));
            outbox.send((order, image.map(|image| ctx.load_texture("preset", image, TextureOptions::LINEAR)))).ok();
            // Several stills share a repaint, which on a slow adapter would otherwise hold each of them up.
            ctx.request_repaint_after_secs(if plays { 0.0 } else { (5.0 * began.elapsed().as_secs_f32()).min(2.0) });
        }
    });
    (orders, pictures)
}
