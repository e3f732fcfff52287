//! Generates the page's wire types. `UPDATE_WIRE=1` rewrites the file; otherwise a stale one fails.

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::{HubMessage, PageMessage};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only our own types have a file of their own.
        if T::output_path().is_none() {
            return;
        }
        let declaration =
            format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), declaration).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn page_types_are_current() {
    let mut found =
        Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    found.visit::<HubMessage>();
    found.visit::<PageMessage>();
    let body = found.by_name.into_values().collect::<Vec<_>>().join("\n");
    let generated =
        format!("// Generated from shared/src/wire by scripts/build-web. Do not edit.\n\n{body}");

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../web/src/wire.ts");
    if env::var_os("UPDATE_WIRE").is_some() {
        fs::write(path, &generated).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == generated,
        "web/src/wire.ts is stale: run scripts/build-web"
    );
}
