//! The `lifelike` program. Its commands are in `cli`, and its window in `app`.

fn main() -> std::process::ExitCode {
    lifelike::cli::main()
}
