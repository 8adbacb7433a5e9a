//! The texture sheet module.

use motefx_effect::model::{Flipbook, RowMode};

use super::appearance::speeds;
use super::context::Context;
use super::material::Shading;
use super::node::Field;
use super::system::System;
use super::values::{self, band};
use crate::curves::{self, Band};
use crate::error::Found;
use crate::images::{Fit, MOST_FRAMES};
use crate::span::Span;

/// The most cells along a side of a sheet.
const MOST_CELLS: i64 = 64;
/// The end of the last frame, which a loop would take for the first.
const END: f32 = 0.9999;

pub fn read(system: &System, shading: &mut Shading, context: &mut Context) {
    let Some(module) = system.fields.module("UVModule") else { return };
    module.pass_over("uvChannelMask sprites tilesX tilesY animationType row* randomRow fps speedRange cycles frameOverTime startFrame timeMode");
    let flip = ["flipU", "flipV"].map(|key| module.get(key).number(0.0));
    if flip != [0.0; 2] {
        shading.material.region.get_or_insert_default().flip = flip;
    }
    let book = if module.get("mode").whole(0) == 1 {
        sprites(module, shading, context).unwrap_or_else(|cause| {
            context.job.report.stand_in(format!("{cause}; the material's own texture takes the sprites' place"));
            None
        })
    } else {
        Some(grid(module, context))
    };
    if let Some(mut book) = book.filter(|book| book.frame_count() > 1) {
        set_timing(module, &mut book, context);
        book.blend_frames = shading.blends_frames;
        shading.material.flipbook = Some(book);
    }
}

fn grid(module: Field, context: &mut Context) -> Flipbook {
    let tiles = ["tilesX", "tilesY"].map(|key| module.get(key).whole(1));
    if tiles.iter().any(|&count| count > MOST_CELLS) {
        context.job.report.approximated(format!("the sheet is held to {MOST_CELLS} frames a side"));
    }
    let [columns, rows] = tiles.map(|count| count.clamp(1, MOST_CELLS) as u32);
    let mut book = make!(Flipbook { columns, rows });
    if module.get("animationType").whole(0) == 1 && rows > 1 {
        if module.get("rowMode").or(module.get("randomRow")).whole(1) == 0 {
            (book.row_mode, book.row) =
                (RowMode::Given, module.get("rowIndex").whole(0).clamp(0, (rows - 1).into()) as u32);
        } else {
            book.row_mode = RowMode::Random;
        }
        if module.get("rowMode").whole(1) == 2 {
            context.job.report.approximated("each particle plays a random row, and not that of its mesh");
        }
    }
    book
}

/// Joins the sprites into one sheet, which takes the texture's place.
fn sprites(module: Field, shading: &mut Shading, context: &mut Context) -> Found<Option<Flipbook>> {
    let fields = module.get("sprites").items().map(|item| item.get("sprite")).filter(|it| it.reference().is_some());
    let fields: Vec<_> = fields.collect();
    if fields.len() > MOST_FRAMES {
        return Err(format!("the sprites are over the limit of {MOST_FRAMES}"));
    } else if fields.is_empty() {
        return Ok(None);
    }
    let frames = fields.into_iter().map(|field| Ok(context.sprite(field)?.0)).collect::<Found<Vec<_>>>()?;
    let texture = context.job.images.sheet(&frames, Fit::Centred)?;
    if texture.aspect() != 1.0 {
        context.job.report.approximated("sprites that are not square are stretched over the particle");
    }
    shading.material.texture = texture.asset;
    Ok(texture.sheet)
}

/// Unity gives frames as shares of their count.
fn set_timing(module: Field, book: &mut Flipbook, context: &mut Context) {
    let count = book.cells_to_play() as f32;
    let (mut start, mut frames) = (band(module.get("startFrame"), 0.0).at(0.0), band(module.get("frameOverTime"), 0.0));
    book.cycles = module.get("cycles").number(1.0).max(0.0);
    match module.get("timeMode").whole(0) {
        1 => book.speeds = Some(speeds(module.get("speedRange"))),
        2 => (book.frame_rate, book.cycles) = (module.get("fps").number(30.0), 0.0),
        _ if !frames.changes() || book.cycles * count < 0.01 => {
            // Each particle keeps one frame.
            let still = frames.at(0.0);
            (start, book.cycles) = (Span::new(start.low + still.low, start.high + still.high), 0.0);
            if (start.high * count).ceil() - (start.low * count).floor() < count && start.varies() && start.high <= 1.0
            {
                (book.curve, book.cycles) = (Band::steady(Span::new(start.low, start.high.min(END))).profile(), 1.0);
                return;
            }
        }
        _ if curves::peak(|t| frames.at(t).low - t).max(curves::peak(|t| frames.at(t).high - t)) < 0.002 => {}
        _ => {
            if values::peak(&frames) > END {
                frames = frames.times(END / values::peak(&frames));
            }
            let held = |track| curves::mapped(track, |[share, ..]| share.clamp(0.0, END));
            book.curve = Band { low: held(&frames.low), high: held(&frames.high) }.profile();
        }
    }
    let choices = (start.high * count).ceil() - (start.low * count).floor();
    if start.varies() && choices > 1.0 {
        book.random_start = true;
        if choices < count - 1.0 {
            context.job.report.approximated("particles start on any frame, where Unity picks among some");
        }
    } else {
        book.first_frame = (start.low.rem_euclid(1.0) * count + 1e-3).min(count - 1.0) as u32;
    }
}
