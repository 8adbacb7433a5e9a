//! The points of a ribbon, which are its particles from the newest to the oldest.

use super::pack::Tag;
use super::strips::{Heads, head_point};
use super::{Detail, StripPoint};
use crate::compile::LayerPlan;

/// Writes a strip for each run of the `heads` that are of one `strand`, and returns how many points they have. A lone
/// point is both the ends of its strip, and draws nothing.
pub fn ribbon(
    layer: &LayerPlan,
    heads: &Heads<'_>,
    strand: impl Fn(&Tag) -> u32,
    out: &mut [StripPoint],
    details: &mut [Detail],
) -> usize {
    let (mut order, count) = (heads.order, heads.order.len());
    let (strand, mut rest) = (|&index: &u32| strand(&heads.tags[index as usize]), &mut out[..count]);
    while let Some((first, last)) = order.first().map(strand).zip(order.last().map(strand)) {
        let length = if first == last { order.len() } else { order.partition_point(|index| strand(index) == first) };
        let Some((piece, points)) = order.split_off(..length).zip(rest.split_off_mut(..length)) else { break };
        let span = (length - 1).max(1) as f32;
        for (nth, (point, &index)) in (0..).zip(points.iter_mut().zip(piece)) {
            *point = StripPoint { u: nth as f32 / span, ..head_point(layer, &heads.records[index as usize]) };
        }
        points[0].ends = StripPoint::FIRST;
        points[length - 1].ends |= StripPoint::LAST;
    }
    let twists = layer.form.strip().is_some_and(|strip| strip.twist.is_some());
    for (point, &index) in heads.order.iter().enumerate().take_while(|_| heads.stride > 0) {
        if twists {
            out[point].width *= heads.details[index as usize * heads.stride].scale[0];
        }
        heads.copy_details(index as usize, point..point + 1, details);
    }
    if count < 2 { 0 } else { count }
}
