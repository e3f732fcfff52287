//! Standard output, with a failure to write as an error where `println!` would panic.

use std::io::{self, Write};

pub fn print(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes())?;
    output.flush()
}

pub fn print_line(text: &str) -> io::Result<()> {
    print(&format!("{}\n", text.trim_end_matches('\n')))
}

pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print_line(&serde_json::to_string_pretty(value)?)
}
