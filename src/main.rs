//! The `fray` program.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    bevy_fray::cli::run_command()
}

#[cfg(target_arch = "wasm32")]
fn main() {
    #[cfg(feature = "arena")]
    bevy_fray::arena::run(Default::default());
}
