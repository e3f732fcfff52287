//! Finds the command that starts the person's default browser, without its URL.

#[cfg(all(unix, not(target_os = "macos")))]
pub fn command() -> Option<Vec<String>> {
    use std::path::PathBuf;
    use std::{env, fs};

    let words_of = |line: &str| {
        let mut words = shlex::split(line)?;
        // `%u` and its kin stand for the URL.
        words.retain(|word| !word.starts_with('%'));
        which::which(words.first()?).is_ok().then_some(words)
    };
    if let Some(chosen) = env::var("BROWSER").unwrap_or_default().split(':').find_map(words_of) {
        return Some(chosen);
    }
    let name = output_of("xdg-settings", &["get", "default-web-browser"])?;
    let set = |name| env::var_os(name).filter(|value| !value.is_empty());
    let own = set("XDG_DATA_HOME").map(PathBuf::from);
    let own = own.or_else(|| Some(shared::paths::home()?.join(".local/share")));
    let shared = set("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share".into());
    let entry = own
        .into_iter()
        .chain(env::split_paths(&shared))
        .find_map(|data| fs::read_to_string(data.join("applications").join(name.trim())).ok())?;
    let mut main_group = entry.lines().skip_while(|line| line.trim() != "[Desktop Entry]");
    words_of(main_group.find_map(|line| line.strip_prefix("Exec="))?)
}

#[cfg(target_os = "macos")]
pub fn command() -> Option<Vec<String>> {
    const CHOICES: &str =
        "Library/Preferences/com.apple.LaunchServices/com.apple.launchservices.secure.plist";

    let choices = shared::paths::home()?.join(CHOICES);
    let json = output_of("plutil", &["-convert", "json", "-o", "-", choices.to_str()?])?;
    let choices: serde_json::Value = serde_json::from_str(&json).ok()?;
    let handlers = choices["LSHandlers"].as_array()?;
    let handler = handlers.iter().find(|one| one["LSHandlerURLScheme"] == "http")?;
    let bundle = handler["LSHandlerRoleAll"].as_str()?;
    Some(["open", "-n", "-b", bundle, "--args"].map(str::to_owned).into())
}

#[cfg(windows)]
pub fn command() -> Option<Vec<String>> {
    use windows_registry::{CLASSES_ROOT, CURRENT_USER};

    const HTTP: &str = r"Software\Microsoft\Windows\Shell\Associations\UrlAssociations\http";

    // `UserChoice` is stale on recent Windows 11.
    let chosen = [r"UserChoiceLatest\ProgId", "UserChoice"].iter().find_map(|choice| {
        CURRENT_USER.open(format!(r"{HTTP}\{choice}")).ok()?.get_string("ProgId").ok()
    })?;
    let opening = CLASSES_ROOT.open(format!(r"{chosen}\shell\open\command")).ok()?;
    let line = opening.get_string("").ok()?;
    Some(vec![line.strip_prefix('"')?.split('"').next()?.to_owned()])
}

#[cfg(unix)]
fn output_of(program: &str, arguments: &[&str]) -> Option<String> {
    String::from_utf8(std::process::Command::new(program).args(arguments).output().ok()?.stdout)
        .ok()
}
