fn main() {
    // `include_dir!` does not notice files that are added to the folder it embeds.
    println!("cargo::rerun-if-changed=web-dist");
}
