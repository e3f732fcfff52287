use include_dir::{Dir, include_dir};

static PAGE: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/web-dist");

fn main() -> std::process::ExitCode {
    hub::run(&PAGE)
}
