//! What the CPU simulator costs, from spawning to draw data. `peers/cpu/run` sets these figures beside the peers'.
//!
//! Give words to run only the cases whose names begin with one. `PRESETS` names a folder of exported effects, which
//! all but the fountains need. `THREADS` is how many cores the threaded cases use, `COPIES` is how many instances
//! of each preset play (the campfires are ten times as many), and `ROUNDS` is how many times a case plays the same frames.
//! The main thread is one of rayon's, as a game's should be, unless `OUTSIDE` is 1.

mod fountains;
mod hashes;
mod presets;
mod scene;

use std::sync::Arc;

use motefx_sim::{Options, Program};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

struct Settings {
    words: Vec<String>,
    threads: usize,
    copies: usize,
    rounds: usize,
}

struct Preset {
    name: String,
    program: Arc<Program>,
}

impl Settings {
    fn wants(&self, case: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| case.starts_with(word))
    }

    /// The seconds of each frame that `play` times, in its quickest round. That leaves out what other programs took.
    fn quickest(&self, mut play: impl FnMut() -> Outcome<Vec<f64>>) -> Outcome<Vec<f64>> {
        let mut quickest = play()?;
        for _ in 1..self.rounds {
            quickest.iter_mut().zip(play()?).for_each(|(least, time)| *least = least.min(time));
        }
        Ok(quickest)
    }
}

fn on_threads(threads: usize) -> Options {
    let mut options = Options::default();
    options.threads = threads;
    options
}

fn load_presets(folder: &str) -> Outcome<Vec<Preset>> {
    let mut presets = Vec::new();
    for entry in std::fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))? {
        let path = entry?.path();
        let program = Program::load(&std::fs::read(&path)?).map_err(|error| format!("{}: {error}", path.display()))?;
        presets.push(Preset { name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), program });
    }
    presets.sort_by(|a, b| a.name.cmp(&b.name));
    if presets.is_empty() { Err(format!("{folder} is empty").into()) } else { Ok(presets) }
}

fn main() -> Outcome {
    let number = |name, default| std::env::var(name).map_or(Ok(default), |text| text.parse());
    let settings = Settings {
        words: std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect(),
        threads: number("THREADS", std::thread::available_parallelism()?.get())?,
        copies: number("COPIES", 100)?,
        rounds: number("ROUNDS", 3)?,
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads);
    if number("OUTSIDE", 0)? == 0 { pool.use_current_thread() } else { pool }.build_global()?;
    fountains::run(&settings)?;
    let Ok(folder) = std::env::var("PRESETS") else {
        eprintln!("The presets and the scenes were left out, since PRESETS names no folder.");
        return Ok(());
    };
    let presets = load_presets(&folder)?;
    presets::run(&settings, &presets)?;
    scene::run(&settings, &presets)?;
    hashes::run(&settings, &presets)
}
