//! A sum such as `*0.5` that was typed on several items, which changes each one's own value.

use egui::Id;
use motefx_effect::model::Item;
use motefx_effect::param::{Kind, Param};
use motefx_effect::{Channel, Components, Track};

use super::fields::{setting_key, walk_item};
use super::tidy;
use crate::widgets::Arithmetic;

/// Which of a random range's two fields was typed in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum End {
    /// The only one, which stands for both ends of another item's range.
    Both,
    Low,
    High,
}

/// A sum, and the field that it was typed in.
#[derive(Clone, Copy)]
pub(crate) struct Typed {
    pub row: Id,
    /// Without one, it is for every axis.
    pub axis: Option<usize>,
    pub end: End,
    pub sum: Arithmetic,
    pub limit: [f64; 2],
}

impl Typed {
    fn number(&self, number: f64) -> f64 {
        Some(self.sum.apply(number))
            .filter(|it| it.is_finite())
            .map_or(number, |it| it.clamp(self.limit[0], self.limit[1]))
    }

    fn numbers(&self, numbers: &mut [f32]) {
        for (_, number) in numbers.iter_mut().enumerate().filter(|(at, _)| self.axis.is_none_or(|axis| axis == *at)) {
            *number = tidy(self.number(f64::from(*number))).clamp(self.limit[0] as f32, self.limit[1] as f32) + 0.0;
        }
    }

    fn track(&self, track: &mut Track, count: usize) {
        for key in &mut track.keys {
            self.numbers(&mut key.value[..count]);
            let slopes = key
                .slope_in
                .iter_mut()
                .chain(&mut key.slope_out)
                .flat_map(|slope: &mut Components| slope.iter_mut().enumerate());
            for (_, slope) in slopes.filter(|(at, _)| self.axis.is_none_or(|axis| axis == *at)) {
                *slope = tidy((f64::from(*slope) * self.sum.factor).clamp(-1e9, 1e9)) + 0.0;
            }
        }
    }

    fn channel(&self, channel: &mut Channel, count: usize) {
        match channel {
            Channel::Constant(value) => self.numbers(&mut value[..count]),
            Channel::Keyed(track) => self.track(track, count),
        }
    }

    /// Does the sum in the item's field, keys and all, if it has that field. A part's parameter that the item does not
    /// set is left alone.
    pub fn apply(&self, item: &mut Item) {
        walk_item(item, &mut |key, kind, param| match param {
            Param::Settings(settings) => {
                let own = settings
                    .0
                    .iter_mut()
                    .filter(|it| setting_key(key, &it.name) == self.row && it.kind == Kind::Number);
                own.for_each(|setting| self.numbers(&mut setting.value[..1]));
            }
            _ if key != self.row || kind == Kind::Color => {}
            Param::Integer(integer) => *integer = self.number(f64::from(*integer)).round() as u32,
            Param::Numbers(numbers) => self.numbers(numbers),
            Param::Profile(profile) => profile.tracks_mut().for_each(|track| self.track(track, kind.components())),
            Param::Value(value) => {
                if self.end != End::High {
                    self.channel(&mut value.min, kind.components());
                }
                value
                    .max
                    .iter_mut()
                    .filter(|_| self.end != End::Low)
                    .for_each(|max| self.channel(max, kind.components()));
                // Either end pushes the other along, and a change of sign exchanges them.
                if let (Kind::Number, Channel::Constant(min), Some(Channel::Constant(max))) =
                    (kind, &mut value.min, &mut value.max)
                    && min[0] > max[0]
                {
                    match self.end {
                        End::Both => std::mem::swap(min, max),
                        End::Low => *max = *min,
                        End::High => *min = *max,
                    }
                }
            }
            _ => {}
        });
    }
}
