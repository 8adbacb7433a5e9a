//! The command line.

use std::path::Path;

use crate::support::motefx;

#[test]
fn schema_prints_json_and_an_unknown_option_is_bad_usage() {
    assert!(motefx(Path::new("."), &["schema"]).json()["properties"]["emitters"].is_object());
    motefx(Path::new("."), &["--nonsense"]).fails(2, "--nonsense");
}
