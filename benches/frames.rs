//! Shows that frame time does not follow population: `cargo bench --bench frames`. It opens a window.

use std::process::{Command, ExitCode};

const MOST_SLOWDOWN: f64 = 1.5;
const MOST_MEBIBYTES: f64 = 500.0;

/// The median frame and the peak memory for a soup that is fitted to the window, at 60 generations a second.
fn measure(side: &str) -> (f64, f64) {
    let arguments = ["--random", side, "--seed", "1", "--speed", "60", "--measure", "10"];
    let output = Command::new(env!("CARGO_BIN_EXE_lifelike")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    println!("{side} × {side}: {report}");
    (report["median_frame_ms"].as_f64().unwrap(), report["peak_memory_mib"].as_f64().unwrap())
}

fn main() -> ExitCode {
    let ((small, _), (large, memory)) = (measure("512"), measure("4096"));
    println!("the larger soup's frames take {:.2} times as long (at most {MOST_SLOWDOWN})", large / small);
    println!("and it takes {memory} MiB (under {MOST_MEBIBYTES})");
    if large / small <= MOST_SLOWDOWN && memory < MOST_MEBIBYTES { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
