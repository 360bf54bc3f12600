//! seamkit beside its peers, in one run that ends in a table. A grid is 129x129 samples.
//!
//! `cargo bench` runs all of it, and `cargo bench -- forest` only what has that in its name.

mod chunks;
mod endless;
mod erosion;
mod far;
mod fractal;
mod kit_files;
mod routes;
mod run;
mod whole;

use run::Run;

fn main() {
    let mut run = Run::new();
    // These come first, since they measure the memory of the process. The one that takes less leads.
    endless::flight(&mut run);
    far::view(&mut run);
    fractal::beside_peers(&mut run);
    chunks::finished(&mut run);
    chunks::for_a_server(&mut run);
    endless::first_chunk(&mut run);
    endless::mean_chunk(&mut run);
    erosion::beside_peer(&mut run);
    chunks::queries(&mut run);
    routes::from_cold(&mut run);
    whole::checker(&mut run);
    whole::build(&mut run);
    kit_files::beside_compiled(&mut run);
    run.print_table();
}
