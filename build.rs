//! Rebuilds the crate when its embedded levels or rule data change.

fn main() {
    println!("cargo::rerun-if-changed=assets/rules");
    println!("cargo::rerun-if-changed=levels");
}
