//! `motefx check --budget`

use std::path::Path;
use std::sync::Arc;

use clap::value_parser;
use motefx_bake::Playback;
use motefx_bake::budget::{self, Budget, Cost, Costs, Device, Measure};
use motefx_sim::Program;
use serde_json::{Value as Json, json};

use super::{Failure, print, warn};

/// How many of the dearest emitters a message names.
const MOST_NAMED: usize = 3;

#[derive(clap::Args)]
pub struct Limits {
    /// Also count what each effect costs, and fail if that is ever over this device's budget
    #[arg(long, value_enum, value_name = "DEVICE")]
    budget: Option<Device>,
    /// The most shaded pixels in a frame, in place of the budget's own
    #[arg(long, value_name = "N", requires = "budget", value_parser = value_parser!(u64).range(1..))]
    max_pixels: Option<u64>,
    /// The most live particles, likewise
    #[arg(long, value_name = "N", requires = "budget", value_parser = value_parser!(u64).range(1..))]
    max_particles: Option<u64>,
    /// The most triangles, likewise
    #[arg(long, value_name = "N", requires = "budget", value_parser = value_parser!(u64).range(1..))]
    max_triangles: Option<u64>,
    /// The most draw calls, likewise
    #[arg(long, value_name = "N", requires = "budget", value_parser = value_parser!(u64).range(1..))]
    max_draw_calls: Option<u64>,
    /// Count for a game that draws at half resolution the emitters that ask for it
    #[arg(long, requires = "budget")]
    half_resolution: bool,
    /// Count whole quads, and not their trimmed outlines
    #[arg(long, requires = "budget")]
    pub no_trim: bool,
    /// Print each effect's counts as one line of JSON
    #[arg(long, requires = "budget")]
    json: bool,
}

impl Limits {
    /// The budget that was asked for, if one was.
    pub fn budget(&self) -> Option<Budget> {
        let mut budget = Budget { half_resolution: self.half_resolution, ..self.budget?.budget() };
        let given = [self.max_pixels, self.max_particles, self.max_triangles, self.max_draw_calls];
        budget.limits.0.iter_mut().zip(given).for_each(|(limit, given)| *limit = given.unwrap_or(*limit));
        Some(budget)
    }

    /// Prints what the effect costs, and fails if that is too much.
    pub fn check(&self, file: &Path, program: &Arc<Program>, budget: &Budget) -> Result<(), Failure> {
        let counted = budget::count(program, program.effect().camera.as_ref(), budget, &Playback::default(), &|| true);
        let costs = counted.map_err(|cause| Failure::in_file(file, &cause.to_string().into()))?;
        for &emitter in &costs.uncounted {
            let (file, name) = (file.display(), program.emitter_name(emitter));
            warn(format_args!(
                "{file}: warning: {name:?} had no particles, so what a game emits from it is not counted"
            ));
        }
        match self.json {
            true => print(as_json(file, program, &costs))?,
            false => print(table(file, program, &costs))?,
        }
        let causes: Vec<_> = costs.over().map(|measure| excess(program, &costs, measure)).collect();
        let problems = causes.into_iter().map(|cause| motefx_effect::Problem::error(&Default::default(), cause));
        motefx_effect::Error::check(problems.collect()).map(drop).map_err(|error| Failure::in_file(file, &error))
    }
}

/// Says which limit is passed, when, and by whom.
fn excess(program: &Program, costs: &Costs, measure: Measure) -> String {
    let (moment, Budget { device, limits, .. }) = (costs.peak(measure), costs.budget);
    let dearest = moment.dearest(measure).into_iter().take(MOST_NAMED);
    let named: Vec<_> =
        dearest.map(|(emitter, count)| format!("{:?} has {}", program.emitter_name(emitter), grouped(count))).collect();
    let lever = match (measure, device) {
        (Measure::DrawCalls, Device::Phone) => "leave some emitters out with lod.min_quality",
        (Measure::DrawCalls, Device::Desktop) => "use fewer emitters at once",
        (_, Device::Phone) => "thin them with lod.low_density, or leave them out with lod.min_quality",
        (Measure::Pixels, Device::Desktop) => "use fewer or smaller particles",
        (_, Device::Desktop) => "use fewer particles",
    };
    format!(
        "at {:.3} s it has {} {}, over the {} budget of {}, and of those {}; {lever}",
        moment.time,
        grouped(moment.total[measure]),
        measure.name(),
        device.name(),
        grouped(limits[measure]),
        named.join(", "),
    )
}

/// A verdict, and a row for each emitter at the moment that comes nearest to a limit.
fn table(file: &Path, program: &Program, costs: &Costs) -> String {
    let (budget, measure) = (&costs.budget, costs.tightest());
    let moment = costs.peak(measure);
    let mut rows = vec![["emitter", "pixels", "particles", "triangles", "draws", "est. ms"].map(String::from)];
    let mut add = |name: &str, cost: Cost| {
        let ([a, b, c, d], time) = (cost.0.map(grouped), format!("{:.2}", budget.device.milliseconds(cost)));
        rows.push([name.replace(char::is_control, " "), a, b, c, d, time]);
    };
    for (emitter, &cost) in moment.emitters.iter().enumerate().filter(|(_, cost)| **cost != Cost::default()) {
        add(program.emitter_name(emitter), cost);
    }
    add("in all", moment.total);
    add("budget", budget.limits);
    let width = rows.iter().map(|row| row[0].chars().count()).max().unwrap_or(0);
    let mut text = format!(
        "{}: {}, with {:.0}% of the {} budget's {} at {:.3} s",
        file.display(),
        if costs.over().next().is_some() { "over" } else { "ok" },
        100.0 * budget.share(moment.total, measure),
        budget.device.name(),
        measure.name(),
        moment.time,
    );
    for [name, a, b, c, d, time] in rows {
        text += &format!("\n  {name:width$} {a:>12} {b:>10} {c:>10} {d:>6} {time:>8}");
    }
    text
}

fn as_json(file: &Path, program: &Program, costs: &Costs) -> Json {
    let peak = |measure: Measure| {
        let moment = costs.peak(measure);
        let emitters = moment.dearest(measure).into_iter();
        let emitters: Vec<_> =
            emitters.map(|(emitter, count)| json!({ "name": program.emitter_name(emitter), "count": count })).collect();
        json!({ "limit": costs.budget.limits[measure], "peak": moment.total[measure], "time": moment.time, "emitters": emitters })
    };
    let [pixels, particles, triangles, draw_calls] = Measure::ALL.map(peak);
    json!({
        "file": file.to_string_lossy(), "budget": costs.budget.device.name(), "ok": costs.over().next().is_none(),
        "mean_pixels": costs.mean_pixels.round() as u64,
        "pixels": pixels, "particles": particles, "triangles": triangles, "draw_calls": draw_calls,
    })
}

/// With a comma between thousands.
fn grouped(count: u64) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
