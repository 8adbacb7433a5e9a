//! File names that Windows would take for something else.

use std::path::Path;

/// Whether Windows reads `name` as a device, as it does `aux` and `Aux.json`.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    match stem.strip_prefix("COM").or(stem.strip_prefix("LPT")) {
        Some(port) => port.chars().count() == 1 && "123456789¹²³".contains(port),
        None => ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()),
    }
}

/// Windows gives no error for some of these names: it writes to a device, or to a hidden stream of another file.
pub(super) fn check_for_windows(path: &Path) -> Result<(), String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if is_device_name(&name) {
        return Err(format!("Windows keeps the name {name} for a device; choose another"));
    }
    match name.chars().find(|&letter| r#"<>:"|?*"#.contains(letter)) {
        Some(letter) => Err(format!("Windows allows no {letter} in a file's name; choose another")),
        None => Ok(()),
    }
}

/// A project is shared between systems, so a name that is given in one must suit them all, and must not hide the file.
pub(crate) fn check_new_name(path: &Path) -> Result<(), String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') || name.ends_with(['.', ' ']) || name.contains(|it: char| it.is_control() || it == '\\') {
        return Err("a name cannot begin with a dot, end with a dot or a space, or hold a \\".to_owned());
    }
    check_for_windows(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_and_streams_are_refused_by_name_and_near_misses_are_not() {
        for name in ["aux", "AUX.json", "nul.tar.gz", "con .json", "com1.png", "LPT².png", "fire:hot.json", "why?"] {
            assert!(check_for_windows(name.as_ref()).is_err_and(|cause| cause.starts_with("Windows")), "{name}");
        }
        for name in ["auxiliary.json", "my.aux", "com.json", "com12.json", "comet.json", "cone.json"] {
            assert_eq!(check_for_windows(name.as_ref()), Ok(()), "{name}");
        }
    }
}
