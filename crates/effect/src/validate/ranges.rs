//! Each value against its own declaration.

use crate::param::{Info, Kind, Param, Record, walk};
use crate::{Asset, Channel, Key, Path, Problem, Track, limits};

/// Steeper than this is a step, and would overflow the cubic's coefficients.
const STEEPEST_SLOPE: f32 = 1e9;

pub(crate) fn check_limits(record: &mut dyn Record) -> Vec<Problem> {
    let mut problems = Vec::new();
    walk(record, &Path::default(), &mut |path, info, param| problems.extend(check(info, param, path).err()));
    problems
}

pub(crate) fn check_number(info: &Info, number: f64, path: &Path) -> Result<(), Problem> {
    let [low, high] = info.limit;
    // Limits are written as decimals, and values are stored in 32 bits.
    if (low.min(f64::from(low as f32))..=high.max(f64::from(high as f32))).contains(&number) {
        return Ok(());
    }
    let show = |number: f64| match number.abs() {
        1e12.. => format!("{:e}", number as f32),
        _ if number.fract() == 0.0 => number.to_string(),
        _ => (number as f32).to_string(),
    };
    let message = format!("{} is past the limit; it must be from {} to {}", show(number), show(low), show(high));
    Err(Problem::error(path, message))
}

pub(crate) fn check_length(info: &Info, length: usize, path: &Path) -> Result<(), Problem> {
    let message = || format!("{length} {} are over the limit of {}", info.name, info.limit[1]);
    require(length as f64 <= info.limit[1], path, message)
}

fn require(holds: bool, path: &Path, message: impl FnOnce() -> String) -> Result<(), Problem> {
    if holds { Ok(()) } else { Err(Problem::error(path, message())) }
}

fn check_numbers(info: &Info, numbers: &[f32], path: &Path) -> Result<(), Problem> {
    numbers.iter().try_for_each(|&number| check_number(info, number.into(), path))
}

pub(crate) fn check_text(text: &str, path: &Path) -> Result<(), Problem> {
    require(text.len() <= limits::TEXT_BYTES, path, || {
        format!("the text is over the limit of {} bytes", limits::TEXT_BYTES)
    })
}

fn check(info: &Info, param: Param<'_>, path: &Path) -> Result<(), Problem> {
    let check_range = |ranged: bool| {
        require(!ranged || info.random, path, || {
            "this is shared by all particles, so it cannot have a min and a max".into()
        })
    };
    let end = |ranged: bool, index: usize| if ranged { path.key(["min", "max"][index]) } else { path.clone() };
    match param {
        Param::Integer(integer) => check_number(info, (*integer).into(), path),
        Param::Numbers(numbers) => check_numbers(info, numbers, path),
        Param::Text(text) => check_text(text, path),
        Param::List(list) => check_length(info, list.count(), path),
        Param::Settings(settings) => {
            let message = || format!("the settings are over the limit of {}", limits::PARAMETERS);
            require(settings.0.len() <= limits::PARAMETERS, path, message)?;
            settings
                .0
                .iter()
                .try_for_each(|setting| check_numbers(info, &setting.value, &path.key(setting.name.clone())))
        }
        Param::Value(value) => {
            check_range(value.max.is_some())?;
            value.channels().enumerate().try_for_each(|(index, channel)| {
                let path = end(value.max.is_some(), index);
                match channel {
                    Channel::Constant(constant) => check_numbers(info, &constant[..info.kind.components()], &path),
                    Channel::Keyed(track) => check_track(info, track, limits::SECONDS, &path.key("keys")),
                }
            })
        }
        Param::Profile(profile) => {
            let ranged = profile.max.is_some();
            check_range(ranged)?;
            profile
                .tracks_mut()
                .enumerate()
                .try_for_each(|(index, track)| check_track(info, track, 1.0, &end(ranged, index)))
        }
        Param::Asset(asset) => match (&*asset, info.kind) {
            (Asset::Builtin(text) | Asset::File(text), _) => check_text(text, path),
            (Asset::None, _) | (Asset::Image(_), Kind::Texture | Kind::Stencil | Kind::Palette) => Ok(()),
            (Asset::Effect(_), Kind::Effect) => Ok(()),
            (Asset::Stencil(_), Kind::Stencil) => Ok(()),
            (Asset::Mesh(_), kind) if kind.takes_mesh() => Ok(()),
            (Asset::Grid(grid), kind) if grid.kind() == kind => Ok(()),
            _ => Err(Problem::error(path, format!("an {asset} cannot be used here"))),
        },
        _ => Ok(()),
    }
}

fn check_track(info: &Info, track: &Track, last_time: f32, path: &Path) -> Result<(), Problem> {
    let count = track.keys.len();
    require((1..=limits::KEYS).contains(&count), path, || format!("there must be from 1 to {} keys", limits::KEYS))?;
    require(track.keys.is_sorted_by(|a, b| a.t <= b.t), path, || "the keys are not in order of time".into())?;
    track.keys.iter().enumerate().try_for_each(|(index, key)| check_key(info, key, last_time, &path.index(index)))
}

pub(crate) fn check_key(info: &Info, key: &Key, last_time: f32, path: &Path) -> Result<(), Problem> {
    let in_time = (0.0..=last_time).contains(&key.t);
    require(in_time, &path.key("t"), || format!("{:?} is past the limit; it must be from 0 to {last_time}", key.t))?;
    let gentle = key.slope_in.iter().chain(&key.slope_out).flatten().all(|slope| slope.abs() <= STEEPEST_SLOPE);
    require(gentle, path, || format!("a slope is over the limit of {STEEPEST_SLOPE}"))?;
    check_numbers(info, &key.value[..info.kind.components()], path)
}
