//! Measuring with criterion, and the table of what was measured.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use criterion::{BatchSize, Bencher, Criterion, SamplingMode};

use crate::fractal;

pub struct Run {
    criterion: Criterion,
    /// Where criterion keeps its estimates.
    folder: PathBuf,
    filter: String,
    rows: Vec<[String; 3]>,
}

impl Run {
    pub fn new() -> Run {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("criterion");
        let criterion =
            Criterion::default().output_directory(&folder).sample_size(10).warm_up_time(Duration::from_millis(300));
        let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
        Run { criterion, folder, filter, rows: Vec::new() }
    }

    /// Whether the work with this name was asked for.
    pub fn wants(&self, name: &str) -> bool {
        name.contains(&self.filter)
    }

    /// Criterion's median seconds for one call of `work`. `id` must suit a file's name.
    pub fn seconds<T>(&mut self, id: &str, mut work: impl FnMut() -> T) -> f64 {
        let start = Instant::now();
        work();
        self.measure(id, start.elapsed(), &mut |bencher| bencher.iter(&mut work))
    }

    /// The same for `work` on what `prepare` has made, which is not timed.
    pub fn seconds_after<T>(&mut self, id: &str, prepare: impl Fn() -> T, work: impl Fn(&mut T)) -> f64 {
        let start = Instant::now();
        work(&mut prepare());
        self.measure(id, start.elapsed(), &mut |it| it.iter_batched_ref(&prepare, &work, BatchSize::PerIteration))
    }

    fn measure(&mut self, id: &str, once: Duration, time: &mut dyn FnMut(&mut Bencher)) -> f64 {
        let mut group = self.criterion.benchmark_group("speed");
        group
            .measurement_time((12 * once).max(Duration::from_secs(1)))
            .sampling_mode(SamplingMode::Flat)
            .bench_function(id, time);
        group.finish();
        let estimates = std::fs::read(self.folder.join("speed").join(id).join("new/estimates.json"));
        let estimates: serde_json::Value = serde_json::from_slice(&estimates.expect("criterion ran")).unwrap();
        estimates["median"]["point_estimate"].as_f64().expect("criterion gives a median") / 1e9
    }

    /// N, in seconds. It is measured anew beside each piece of work, since a shared machine drifts.
    pub fn yardstick(&mut self) -> f64 {
        self.seconds(&format!("yardstick-{}", self.rows.len()), fractal::noise_crate(5))
    }

    pub fn row(&mut self, work: impl Into<String>, seconds: f64, ratio: String) {
        self.rows.push([work.into(), readable(seconds), ratio]);
    }

    pub fn print_table(&self) {
        let width = self.rows.iter().map(|[work, ..]| work.len()).max().unwrap_or(0);
        println!("\nN is the time of the `noise` crate for a bare five-octave grid, in this run.\n");
        for [work, time, ratio] in &self.rows {
            println!("{work:width$}  {time:>9}  {ratio}");
        }
    }
}

/// The least seconds of so many calls on a pool of so many threads, for work that is too long for criterion.
pub fn least_seconds(calls: usize, threads: usize, work: impl Fn() + Sync) -> f64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let once = |_| {
        let start = Instant::now();
        pool.install(&work);
        start.elapsed().as_secs_f64()
    };
    (0..calls).map(once).fold(f64::INFINITY, f64::min)
}

fn readable(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= size).unwrap_or((1e-9, "ns"));
    format!("{:.2} {unit}", seconds / size)
}
