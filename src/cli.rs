//! The `seamkit` command, as a function of a kit registry.

use std::process::ExitCode;

use seamkit_contract::Registry;

/// Runs the `seamkit` command on this process's arguments, with these kits. It replaces the process's panic hook.
///
/// The exit code is 0 for done or passed, 1 for a failed check, and 2 if the command could not run. On WebAssembly it
/// offers the kits to JavaScript instead, so the same `main` is all that the ES module needs.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     seamkit::cli::run(&seamkit::kits::bundled())
/// }
/// ```
pub fn run(registry: &Registry) -> ExitCode {
    #[cfg(target_family = "wasm")]
    {
        seamkit_es_module::offer(registry);
        ExitCode::SUCCESS
    }
    #[cfg(not(target_family = "wasm"))]
    seamkit_cli::run(registry, env!("CARGO_MANIFEST_DIR").as_ref())
}
