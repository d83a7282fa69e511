//! `solve` and `verify` on large grids, against `tr . 0` on the same file.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use rand::{Rng, SeedableRng};

use crate::measure::{CADDIE, Scorecard, best_seconds, peak_bytes};

const RUNS: usize = 7;
const BRICKS: [&[u8; 4]; 8] =
    [b"....", b"0000", b"..00", b"00..", b".000", b"0.00", b"00.0", b"000."];

pub fn run(scorecard: &mut Scorecard) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (grid, output) = (folder.path().join("grid"), folder.path().join("output"));
    let caddie = |verb: &str, files: &[&Path]| {
        let mut command = Command::new(CADDIE);
        command.args([verb, "bricks"]).args(files).stdout(Stdio::null());
        command
    };
    let commands = || [caddie("solve", &[&grid]), caddie("verify", &[&grid, &output])];
    let time_both = |height, width| -> Result<[f64; 2]> {
        fs::write(&grid, wall(height, width))?;
        let solve = best_seconds(RUNS, || to_file(caddie("solve", &[&grid]), &output))?;
        anyhow::ensure!(fs::metadata(&output)?.len() > 0, "the grid has no covering");
        Ok([solve, best_seconds(RUNS, || Ok(caddie("verify", &[&grid, &output])))?])
    };

    let shapes = [
        ("square", (2000, 2000), (4000, 4000)),
        ("row", (1, 4_000_000), (1, 16_000_000)),
        ("column", (2_000_000, 2), (8_000_000, 2)),
    ];
    for (shape, quarter, (height, width)) in shapes {
        let (small, large) = (time_both(quarter.0, quarter.1)?, time_both(height, width)?);
        let size = fs::metadata(&grid)?.len() as f64;
        let tr = best_seconds(RUNS, || {
            let mut command = Command::new("tr");
            command.args([".", "0"]).stdin(File::open(&grid)?);
            to_file(command, &folder.path().join("translated"))
        })?;
        for (index, (verb, target)) in [("solve", 5.0), ("verify", 10.0)].into_iter().enumerate() {
            let name = format!("{verb} {height}×{width}");
            if shape == "square" {
                let what =
                    format!("{name}: {:.0} ms / tr's {:.0} ms", large[index] * 1e3, tr * 1e3);
                scorecard.at_most(&what, large[index] / tr, target);
            }
            scorecard.at_most(
                &format!("{name}: memory / file size"),
                peak_bytes(&commands()[index])? / size,
                6.0,
            );
            // Linear time gives 4, and quadratic time 16.
            scorecard.at_most(
                &format!("{name}: time / time for a quarter of the cells"),
                large[index] / small[index],
                6.0,
            );
        }
    }
    Ok(())
}

fn to_file(mut command: Command, path: &Path) -> Result<Command> {
    command.stdout(File::create(path)?);
    Ok(command)
}

/// Random bricks. Where there is room they lie at the offset that the solver tries last.
fn wall(height: usize, width: usize) -> Vec<u8> {
    let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut text = [vec![b'.'; width], vec![b'\n']].concat().repeat(height);
    let (top, left) = (usize::from(height > 2), usize::from(width > 2));
    for row in (top..height - top).step_by(2) {
        for column in (left..width - 1).step_by(2) {
            let brick = BRICKS[if height == 1 {
                3 * random.random_range(0..2)
            } else {
                random.random_range(0..8)
            }];
            for (half, line) in brick.chunks(2).zip(row..height) {
                text[line * (width + 1) + column..][..2].copy_from_slice(half);
            }
        }
    }
    text
}
