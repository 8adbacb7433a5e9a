//! The constants that every kernel is given.

use motefx_shader::DetailRow;

use super::buckets::SAMPLE_STRIDE;
use super::inherit::INHERITANCES;
use super::layers::HOLDINGS;
use super::parts::TRIGGERS;
use super::{CHILDREN_PER_THREAD, GROUP_THREADS, ROW_GROUPS};
use crate::StripPoint;
use crate::cpu::{LARGEST_SCALE, LEAST_SPEED, SHORTEST_STEP, TRIAL_STEP, TURNING_SPEED};
use crate::play::AGE_BITS;
use crate::random::{GOLDEN, draws};
use crate::time::{SECONDS_PER_UNIT, UNITS_PER_SECOND};
use crate::values::{ContactColumns, WHOLE_RATE, columns, frames};

/// A curve with more ramps than this is looked up, and not summed whole.
pub const MOST_SUMMED: usize = 8;

/// The numbers that both simulators must agree on, as WGSL.
pub fn constants(block_slots: u32) -> String {
    let wholes = [
        ("GROUP_THREADS", GROUP_THREADS),
        ("ROW_GROUPS", ROW_GROUPS),
        ("BLOCK_SLOTS", block_slots),
        ("CHILDREN_PER_THREAD", CHILDREN_PER_THREAD),
        ("SAMPLE_STRIDE", SAMPLE_STRIDE),
        ("RANK_BYTES", super::child_cap::RANK_BYTES),
        ("MOST_SUMMED", MOST_SUMMED as u32),
        ("GOLDEN", GOLDEN),
        ("AGE_BITS", AGE_BITS),
        ("COLLIDER_SHIFT", ContactColumns::COLLIDER_SHIFT),
        ("BORN", columns::BORN as u32),
        ("END", columns::END as u32),
        ("KEY", columns::KEY as u32),
        ("SERIAL", columns::SERIAL as u32),
        ("POSITION", columns::POSITION as u32),
        ("VELOCITY", columns::VELOCITY as u32),
        ("FRAME_TURN", frames::FRAME_TURN as u32),
        ("FRAME_SCALE", frames::FRAME_SCALE as u32),
        ("FRAME_COLOR", frames::FRAME_COLOR as u32),
        ("WHOLE_RATE", WHOLE_RATE),
        ("DRAW_LIFETIME", draws::LIFETIME),
        ("DRAW_PLACE", draws::PLACE),
        ("DRAW_DEPTH", draws::DEPTH),
        ("DRAW_SPREAD", draws::SPREAD),
        ("DRAW_THINNING", draws::THINNING),
        ("DRAW_FRAME", draws::FRAME),
        ("DRAW_JITTER", draws::JITTER),
        ("MOST_DETAILS", DetailRow::MOST_DETAILS as u32),
        ("ROW_REGION", DetailRow::Region as u32),
        ("ROW_FORM", DetailRow::Form as u32),
        ("STRIP_FIRST", StripPoint::FIRST.into()),
        ("STRIP_LAST", StripPoint::LAST.into()),
    ];
    let choices = TRIGGERS.map(|(name, trigger)| (name, trigger as u32));
    let choices = choices.into_iter().chain(INHERITANCES.map(|(name, inherit)| (name, inherit as u32)));
    let all = wholes.into_iter().chain(choices).chain(HOLDINGS.map(|(name, holds)| (name, holds as u32)));
    let signed = [
        ("STUCK", ContactColumns::STUCK),
        ("HIT_COUNT", ContactColumns::COUNT),
        ("SHORTEST_STEP", SHORTEST_STEP),
        ("TRIAL_STEP", TRIAL_STEP),
    ];
    let numbers = [
        ("SECONDS_PER_UNIT", SECONDS_PER_UNIT),
        ("UNITS_PER_SECOND", UNITS_PER_SECOND as f32),
        ("LARGEST_SCALE", LARGEST_SCALE),
        ("LEAST_SPEED", LEAST_SPEED),
        ("TURNING_SPEED", TURNING_SPEED),
    ];
    all.map(|(name, value)| format!("const {name} = {value}u;\n"))
        .chain(signed.map(|(name, value)| format!("const {name} = {value}i;\n")))
        .chain(numbers.map(|(name, value)| format!("const {name} = {value:e}f;\n")))
        .collect()
}
